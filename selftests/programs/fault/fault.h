/* SPDX-License-Identifier: GPL-2.0 */
/* A program that makes RDMA connections fail on purpose, and prints what it saw. */
#ifndef FAULT_H
#define FAULT_H

#include <stdbool.h>
#include <stdint.h>
#include <rdma/rdma_cma.h>

#define BUFFER_SIZE 65536
#define MAX_DATA 56

struct settings {
	const char *client_address;
	const char *server_address;
	const char *port;
	uint8_t data[MAX_DATA];
	int data_length;
	int timeout;
	int retry;
	int rnr;
	int cq;
	int depth;
};

/* What each end tells the other in its private data. */
struct region {
	uint64_t address;
	uint32_t rkey;
};

struct end {
	const char *name;
	struct rdma_cm_id *id;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_mr *mr;
	struct region peer;
	unsigned int successes;
	unsigned int errors;
	unsigned int flushes;
	unsigned int events;
	unsigned int cm_events; /* a bit for each type */
	bool never_poll;
	uint8_t buffer[BUFFER_SIZE];
};

extern struct settings settings;
extern struct end client, server;
extern struct rdma_event_channel *channel;
extern bool quiet;

/* main.c */
void require(bool ok, const char *what);
__attribute__((format(printf, 2, 3))) void report(const struct end *end, const char *format, ...);

/* connect.c */
void start_listening(void);
void create_client(void);
void request_connection(void);
void answer_request(bool accept);
void connect_bare(void);
void destroy_end(struct end *end);

/* watch.c */
void watch_until(struct end *end, bool (*done)(const struct end *end));
void watch_once(void);
bool has_cm_event(const struct end *end, enum rdma_cm_event_type type);

/* post.c */
enum defect {
	SOUND,
	BAD_LKEY,
	BAD_RKEY,
	PAST_THE_END
};
void post_send(struct end *end, enum ibv_wr_opcode opcode, uint32_t length, enum defect defect);
void post_receive(struct end *end, uint32_t length);

#endif
