/* SPDX-License-Identifier: GPL-2.0 */
/* What rests on a disk, from sysfs and the table of mounts. The disk itself is never touched. */
#ifndef HOST_DISKS_H
#define HOST_DISKS_H

#include "base/map.h"
#include "base/text.h"

/* Joins the mount points of the @disks, of their partitions, and of what is stacked on those. */
void find_mounts_on(const struct map *disks, struct text *mounts);
/* Adds the SCSI hosts that have a working path in a multipath device with one of the @disks. */
void find_other_scsi_paths(const struct map *disks, struct map *hosts);

#endif
