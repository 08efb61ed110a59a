/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a record. One that has no row in keys.c is kept, and appears only in JSON. */
#ifndef TOOL_MODEL_KEYS_H
#define TOOL_MODEL_KEYS_H

/* Those that code reads or sets. A key that is only shown needs none. */
enum key {
	KEY_NONE,
	KEY_CAUSE,
	KEY_CGROUP,
	KEY_CMDLINE,
	KEY_CONTAINER,
	KEY_CONTROLLER_ID,
	KEY_COUNTER_RISES,
	KEY_COUNTER_WINDOW,
	KEY_CREATED_AT,
	KEY_CREATED_MONO,
	KEY_DESTROYED,
	KEY_DEVICE,
	KEY_DRIVER,
	KEY_END_RQ_PSN,
	KEY_ESTABLISHED_AT,
	KEY_ESTABLISHED_MONO,
	KEY_FAILED_AT,
	KEY_FAILED_MONO,
	KEY_FAILED_QUEUE,
	KEY_FAILED_QUEUE_FAULT,
	KEY_FIRST_SEEN_AT,
	KEY_FIRST_SEEN_MONO,
	KEY_FORMAT,
	KEY_FOUND_AT,
	KEY_FOUND_MONO,
	KEY_GID_TYPE,
	KEY_ID,
	KEY_IGNORES_PING,
	KEY_INTERFACE,
	KEY_INTERFACE_MTU,
	KEY_LAST_ACKED_PSN,
	KEY_LOCAL_ADDR,
	KEY_LOCAL_GID,
	KEY_LOCAL_PORT,
	KEY_MTU,
	KEY_NEIGHBOUR,
	KEY_NETDEV,
	KEY_NFS_MOUNT,
	KEY_NOTE,
	KEY_NVME_CONTROLLER,
	KEY_NVME_SUBSYSTEM,
	KEY_OWNER,
	KEY_OWNER_TYPE,
	KEY_PEER_ADDR,
	KEY_PEER_GID,
	KEY_PEER_LID,
	KEY_PEER_PORT,
	KEY_PEER_QPN,
	KEY_PID,
	KEY_PID_START,
	KEY_PORT,
	KEY_PROBE_DELAY,
	KEY_PROBE_FULL,
	KEY_PROBE_FULL_SIZE,
	KEY_PROBE_SENT,
	KEY_PROBE_SMALL,
	KEY_PROCESS,
	KEY_QPN,
	KEY_QUEUE,
	KEY_REASON,
	KEY_REJECT,
	KEY_REJECT_ERRNO,
	KEY_REJECT_REASON,
	KEY_REPEATS,
	KEY_RETRY_CNT,
	KEY_REVISION,
	KEY_ROLE,
	KEY_RQ_PSN,
	KEY_SCSI_HOST,
	KEY_SQ_PSN,
	KEY_STATUS,
	KEY_STORM_AT,
	KEY_SYNDROME,
	KEY_SYNDROME_STATUS,
	KEY_TEARDOWN_AT,
	KEY_TEARDOWN_MONO,
	KEY_TERMINATE,
	KEY_TERMINATE_CODE,
	KEY_TERMINATE_LAYER,
	KEY_TERMINATE_TYPE,
	KEY_TIMEOUT,
	KEY_TRAFFIC_CLASS,
	KEY_TRANSPORT,
	KEY_VENDOR_ERR,
	KEY_VENDOR_SYNDROME,
	KEY_WC_STATUS,
	KEYS
};

/* The lines of "show", in order. */
enum key_section {
	NOT_SHOWN,
	SECTION_OWNER,
	SECTION_COMMAND,
	SECTION_RUNS_IN,
	SECTION_SERVES,
	SECTION_QP,
	SECTION_LOCAL,
	SECTION_PEER,
	SECTION_PATH,
	SECTION_PSNS,
	SECTION_ADAPTER,
	SECTION_WHEN,
	SECTION_TEARDOWN,
	SECTION_STACK,
	SECTION_NOTE,
	KEY_SECTIONS
};

enum key_flags {
	/* A change after the failure makes the collector save the dump again. It needs an id. */
	CHANGES_LATE = 1 << 0,
	/* A later record may lack it on purpose: a better cause brings the time of the failure. */
	CAN_BE_WITHDRAWN = 1 << 1,
	NAMES_HOST = 1 << 2, /* its value may have a host's name in it */
	SHOWN_WITHOUT_NAME = 1 << 3,
};

struct key_row {
	const char *name;
	enum key id;
	enum key_section section;
	unsigned int flags;
};

/* Ends with an empty row. */
extern const struct key_row key_rows[];
extern const char *const section_labels[KEY_SECTIONS];

/* Never NULL: an unknown name gives the empty row. */
const struct key_row *key_named(const char *name);
const char *key_name(enum key key);

#endif
