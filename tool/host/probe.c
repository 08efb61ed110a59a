// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/network.h"
#include "host/probe.h"
#include "model/facts.h"

#define FOLDER RUN_DIRECTORY "/probes"
#define ECHOES 30
#define INTERVAL_SECONDS 0.025
#define PATIENCE_SECONDS 1.5
#define SMALL_SIZE 32
#define MAX_SIZE 65000
/* UDP, the base transport header, an RDMA header and the CRC. */
#define ROCE_HEADERS (8 + 12 + 16 + 4)

struct prober {
	union socket_address peer;
	int fd;
	bool v6;
	uint16_t id;
	size_t full_size; /* of the ICMP message */
	bool answered[2 * ECHOES]; /* the odd ones are full-size */
};

static bool set_option(int fd, int level, int name, int value)
{
	return !setsockopt(fd, level, name, &value, sizeof(value));
}

/* Never fragmented, and sent whatever the path's MTU is thought to be, as RoCE is. */
static bool imitate_roce(const struct prober *prober, int traffic_class)
{
	if (prober->v6)
		return set_option(prober->fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER,
				  IPV6_PMTUDISC_PROBE) &&
		       set_option(prober->fd, IPPROTO_IPV6, IPV6_TCLASS, traffic_class);
	return set_option(prober->fd, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE) &&
	       set_option(prober->fd, IPPROTO_IP, IP_TOS, traffic_class);
}

static const char *open_socket(struct prober *prober, const struct record *record)
{
	const char *interface = record_get(record, KEY_INTERFACE);
	int64_t traffic_class = record_number(record, KEY_TRAFFIC_CLASS);
	union socket_address local;

	if (!parse_address(peer_address(record), &prober->peer) ||
	    !parse_address(local_address(record), &local) ||
	    (!record_get(record, KEY_PEER_ADDR) && !record_is(record, KEY_GID_TYPE, "roce_v2")))
		return "this QP has no IP path to probe; on InfiniBand, try ibping or ibtracert";
	prober->v6 = local.any.sa_family == AF_INET6;
	if (prober->v6 && interface) {
		local.v6.sin6_scope_id = if_nametoindex(interface);
		prober->peer.v6.sin6_scope_id = local.v6.sin6_scope_id;
	}
	prober->fd = socket(local.any.sa_family, SOCK_RAW | SOCK_NONBLOCK | SOCK_CLOEXEC,
			    prober->v6 ? IPPROTO_ICMPV6 : IPPROTO_ICMP);
	if (prober->fd < 0)
		return intern_format("cannot open an ICMP socket, which needs root: %m");
	if (bind(prober->fd, &local.any, sizeof(local)))
		return intern_format("cannot send from %s: %m", local_address(record));
	if (traffic_class < 0 || traffic_class > UINT8_MAX)
		traffic_class = 0;
	if (!imitate_roce(prober, (int)traffic_class))
		return intern_format("cannot set up the probe's socket: %m");
	return NULL;
}

static size_t ip_header_size(const struct prober *prober)
{
	return prober->v6 ? 40 : 20;
}

/* 0 if it is unknown. */
static size_t full_size(const struct prober *prober, const struct record *record)
{
	int64_t size = record_number(record, KEY_MTU);

	if (size > 0 && record_is(record, KEY_TRANSPORT, "roce"))
		size += ROCE_HEADERS;
	else
		size = record_number(record, KEY_INTERFACE_MTU) - (int64_t)ip_header_size(prober);
	if (size <= SMALL_SIZE)
		return 0;
	return size > MAX_SIZE ? MAX_SIZE : size;
}

/* A failure to send is a lost echo: too large for the interface, or no route. */
static void send_echo(const struct prober *prober, unsigned int sequence)
{
	static union {
		struct icmphdr header;
		char bytes[MAX_SIZE];
	} packet;
	uint32_t sum;

	packet.header = (struct icmphdr){
		.type = prober->v6 ? ICMP6_ECHO_REQUEST : ICMP_ECHO,
		.un.echo = { prober->id, htons(sequence) },
	};
	/* The rest is zeros. For IPv6 the kernel puts in its own. */
	sum = htons(packet.header.type << 8) + prober->id + packet.header.un.echo.sequence;
	sum = (sum & 0xffff) + (sum >> 16);
	packet.header.checksum = ~(sum + (sum >> 16));
	sendto(prober->fd, &packet, sequence % 2 ? prober->full_size : SMALL_SIZE, 0,
	       &prober->peer.any, sizeof(prober->peer));
}

static unsigned int count_answers(const struct prober *prober, bool full)
{
	unsigned int sequence, count = 0;

	for (sequence = full; sequence < 2 * ECHOES; sequence += 2)
		count += prober->answered[sequence];
	return count;
}

static void receive_answers(struct prober *prober, double seconds)
{
	struct pollfd readable = { .fd = prober->fd, .events = POLLIN };
	double left, deadline = monotonic_now() + seconds;
	struct icmphdr header;
	uint8_t packet[128];
	ssize_t length;
	size_t start;

	while ((left = deadline - monotonic_now()) > 0 &&
	       count_answers(prober, false) + count_answers(prober, true) < 2 * ECHOES) {
		poll(&readable, 1, (int)(left * 1000) + 1);
		length = recv(prober->fd, packet, sizeof(packet), 0);
		if (length <= 0)
			continue;
		start = prober->v6 ? 0 : (packet[0] & 0xfU) * 4;
		if ((size_t)length < start + sizeof(header))
			continue;
		memcpy(&header, packet + start, sizeof(header));
		if (header.type == (prober->v6 ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY) &&
		    header.un.echo.id == prober->id && ntohs(header.un.echo.sequence) < 2 * ECHOES)
			prober->answered[ntohs(header.un.echo.sequence)] = true;
	}
}

static char *result_path(const struct record *record, const char *load_id)
{
	return format_string(FOLDER "/%s-%lld", load_id, (long long)record_number(record, KEY_ID));
}

/* Lines of "key value". */
static void parse_result(char *cursor, struct details *found)
{
	char *line, *value;

	while ((line = next_line(&cursor)) && (value = strchr(line, ' '))) {
		*value++ = '\0';
		put_detail(found, key_named(line)->id, value);
	}
}

const char *probe_run(const struct record *record, const char *load_id, struct details *found)
{
	AUTO_FREE char *path = result_path(record, load_id);
	struct prober prober = { .fd = -1, .id = getpid() };
	const char *problem = open_socket(&prober, record);
	AUTO_TEXT struct text result = {};
	unsigned int sequence;
	int err;

	prober.full_size = full_size(&prober, record);
	if (!problem && !prober.full_size)
		problem = "the record has no MTU, so the size of a full packet is unknown";
	if (problem) {
		if (prober.fd >= 0)
			close(prober.fd);
		return problem;
	}
	for (sequence = 0; sequence < 2 * ECHOES; sequence++) {
		send_echo(&prober, sequence);
		receive_answers(&prober, INTERVAL_SECONDS);
	}
	receive_answers(&prober, PATIENCE_SECONDS);
	close(prober.fd);

	text_add(&result, "probe_sent %d\nprobe_small %u\nprobe_full %u\n", ECHOES,
		 count_answers(&prober, false), count_answers(&prober, true));
	text_add(&result, "probe_full_size %zu\nprobe_delay %.0f\n",
		 prober.full_size + ip_header_size(&prober), monotonic_now() - origin_mono(record));
	err = make_directory(RUN_DIRECTORY)  ?:
		      make_directory(FOLDER) ?:
					       replace_file(path, &result);
	if (err)
		warn("cannot keep the result in %s: %s", path, strerror(err));
	parse_result(result.data, found);
	return NULL;
}

void find_probe_details(const struct record *record, const char *load_id, struct details *found)
{
	AUTO_TEXT struct text result = {};
	AUTO_FREE char *path = NULL;
	static int any = -1;

	if (any < 0)
		any = !access(FOLDER, F_OK);
	if (!any || !has_failed(record))
		return;
	path = result_path(record, load_id);
	if (!read_file(path, &result))
		parse_result(result.data, found);
}
