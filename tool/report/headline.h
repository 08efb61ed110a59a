/* SPDX-License-Identifier: GPL-2.0 */
/* The plain sentence with which an incident begins. */
#ifndef REPORT_HEADLINE_H
#define REPORT_HEADLINE_H

#include "base/json.h"
#include "diagnose/group.h"

/* @object has all of the incident's other keys. */
void put_headline(json *object, const struct incident *incident);

#endif
