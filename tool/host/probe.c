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
#include "base/memory.h"
#include "host/details.h"
#include "host/network.h"
#include "host/probe.h"
#include "input/live.h"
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

static void set_option(int fd, int level, int name, int value)
{
	if (setsockopt(fd, level, name, &value, sizeof(value)))
		die("cannot set up the probe's socket: %m");
}

static void open_socket(struct prober *prober, const struct record *record)
{
	const char *interface = record_get(record, "interface");
	int64_t traffic_class = record_number(record, "traffic_class");
	union socket_address local;

	if (!parse_address(peer_address(record), &prober->peer) ||
	    !parse_address(local_address(record), &local) ||
	    (!record_get(record, "peer_addr") && !record_is(record, "gid_type", "roce_v2")))
		die("this QP has no IP path to probe; on InfiniBand, try ibping or ibtracert");
	prober->v6 = local.any.sa_family == AF_INET6;
	if (prober->v6 && interface) {
		local.v6.sin6_scope_id = if_nametoindex(interface);
		prober->peer.v6.sin6_scope_id = local.v6.sin6_scope_id;
	}
	prober->fd = socket(local.any.sa_family, SOCK_RAW | SOCK_NONBLOCK | SOCK_CLOEXEC,
			    prober->v6 ? IPPROTO_ICMPV6 : IPPROTO_ICMP);
	if (prober->fd < 0)
		die("cannot open an ICMP socket (it takes root): %m");
	if (bind(prober->fd, &local.any, sizeof(local)))
		die("cannot send from %s: %m", local_address(record));
	if (traffic_class < 0 || traffic_class > UINT8_MAX)
		traffic_class = 0;
	/* Never fragmented, and sent whatever the path's MTU is thought to be, as RoCE is. */
	if (prober->v6) {
		set_option(prober->fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE);
		set_option(prober->fd, IPPROTO_IPV6, IPV6_TCLASS, (int)traffic_class);
	} else {
		set_option(prober->fd, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
		set_option(prober->fd, IPPROTO_IP, IP_TOS, (int)traffic_class);
	}
}

static size_t ip_header_size(const struct prober *prober)
{
	return prober->v6 ? 40 : 20;
}

static size_t full_size(const struct prober *prober, const struct record *record)
{
	int64_t size = record_number(record, "mtu");

	if (size > 0 && record_is(record, "transport", "roce"))
		size += ROCE_HEADERS;
	else
		size = record_number(record, "interface_mtu") - (int64_t)ip_header_size(prober);
	if (size <= SMALL_SIZE)
		die("the record has no MTU, so the size of a full packet is unknown");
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

static void take_answers(struct prober *prober, double seconds)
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
	return format_string(FOLDER "/%s-%lld", load_id, (long long)record_number(record, "id"));
}

/* Lines of "key value". */
static void take_result(char *cursor, struct record *record)
{
	char *line, *value;

	while ((line = next_line(&cursor)) && (value = strchr(line, ' '))) {
		*value++ = '\0';
		if (record)
			record_set(record, line, value);
		else
			detail(line, value);
	}
}

void probe_run(struct record *record, const char *load_id)
{
	AUTO_FREE char *path = result_path(record, load_id);
	struct prober prober = { .id = getpid() };
	AUTO_TEXT struct text result = {};
	unsigned int sequence;
	int err;

	open_socket(&prober, record);
	prober.full_size = full_size(&prober, record);
	for (sequence = 0; sequence < 2 * ECHOES; sequence++) {
		send_echo(&prober, sequence);
		take_answers(&prober, INTERVAL_SECONDS);
	}
	take_answers(&prober, PATIENCE_SECONDS);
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
	take_result(result.data, record);
}

void find_probe_details(const struct record *record, const char *load_id)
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
		take_result(result.data, NULL);
}
