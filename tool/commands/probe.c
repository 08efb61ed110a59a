// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/collector.h"
#include "commands/command.h"
#include "host/probe.h"
#include "report/probe.h"
#include "report/qp.h"

#define MAX_ADDRESSES 256

static int probe_qp(const struct arguments *arguments)
{
	AUTO_SOURCE struct source source = {};
	struct observation *qp = find_qp(&source, NULL, arguments->words[0]);
	struct probe probe = { path_of_record(qp->record) };
	const char *subject = is_failure(qp) || qp->stall == STALLED ? probe_subject(qp->record) :
								       NULL;
	struct config config;
	json *report;

	die_on_problem(probe.path.problem);
	run_probes(&probe, 1);
	if (subject)
		keep_probe(&probe, source.load_id, subject);
	/* The probe has also made the kernel look for the neighbour again. */
	add_details_of_host(qp, 1, source.load_id);
	report = qp_report(qp);
	put_child(report, "probe", probe_report(&probe));
	print_answer(report, draw_probed_qp);
	if (!subject)
		return 0;
	config_load(&config, arguments->config);
	if (!collect_changes(&config))
		warn("the result is not in the failure's dump yet");
	return 0;
}

static bool is_one_host(const union socket_address *address)
{
	in_addr_t v4 = ntohl(address->v4.sin_addr.s_addr);

	if (address->any.sa_family == AF_INET)
		return v4 != INADDR_ANY && v4 != INADDR_BROADCAST && !IN_MULTICAST(v4);
	return !IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr) &&
	       !IN6_IS_ADDR_MULTICAST(&address->v6.sin6_addr);
}

/* A RoCE GID of an IPv4 address stands for that address. */
static void read_addresses(const struct arguments *arguments, struct map *addresses)
{
	char text[INET6_ADDRSTRLEN];
	union socket_address address;
	const char *word;
	int i;

	if (arguments->word_count > MAX_ADDRESSES)
		die_of_usage("probe takes at most %d addresses", MAX_ADDRESSES);
	for (i = 0; i < arguments->word_count; i++) {
		word = arguments->words[i];
		if (parse_address(word, &address) && address.any.sa_family == AF_INET6 &&
		    IN6_IS_ADDR_V4MAPPED(&address.v6.sin6_addr))
			word = inet_ntop(AF_INET, &address.v6.sin6_addr.s6_addr[12], text,
					 sizeof(text));
		if (!parse_address(word, &address))
			die_of_usage("'%s' is no IP address; probe takes addresses, or one QP as "
				     "DEV/QPN or a failure's id",
				     word);
		if (!is_one_host(&address))
			die_of_usage("'%s' is not the address of one host", word);
		map_add(addresses, word);
	}
}

static int probe_addresses(const struct arguments *arguments)
{
	AUTO_MAP struct map addresses = {}, reached = {};
	AUTO_FREE struct probe *probes = NULL;
	struct rdma_ports ports = {};
	size_t i, count;
	json *rows;

	read_addresses(arguments, &addresses);
	list_rdma_ports(&ports);
	if (!ports.count)
		die("this host has no RDMA port");
	count = addresses.count * ports.count;
	probes = allocate(count, sizeof(*probes));
	for (i = 0; i < count; i++)
		probes[i].path = path_from_port(&ports.items[i % ports.count],
						addresses.entries[i / ports.count]->key);
	free(ports.items);
	run_probes(probes, count);
	rows = json_object_new_array();
	for (i = 0; i < count; i++) {
		json_object_array_add(rows, probe_report(&probes[i]));
		if (probes[i].requests.answered)
			map_add(&reached, probes[i].path.peer);
	}
	print_answer(rows, draw_probe_table);
	return reached.count == addresses.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const struct arguments *arguments)
{
	const char *first = arguments->words[0];
	uint64_t id;

	if (arguments->word_count == 1 && (strchr(first, '/') || parse_number(first, &id)))
		return probe_qp(arguments);
	return probe_addresses(arguments);
}

const struct command probe_command = {
	.name = "probe",
	.operands = "DEV/QPN|ID|ADDRESS...",
	.summary = "Test the path to a QP's peer, or to addresses, over RDMA and with pings",
	.help = "It asks to connect to a port where nobody listens, which the peer's kernel "
		"rejects,\n"
		"and sends 30 small and 30 full-size pings. That takes about 3 s, and needs "
		"nothing on\n"
		"the peer. For a QP it uses that QP's address, interface, namespace and traffic "
		"class.\n"
		"A failure's first probe counts towards its verdict, and each is added to its "
		"dump.\n"
		"For addresses it tries every port, and exits with 1 if one was reached from "
		"none.\n",
	.examples = "  rdma-qperr probe mlx5_0/137\n"
		    "  rdma-qperr -j probe 7\n"
		    "  rdma-qperr probe 192.0.2.7 198.51.100.7\n",
	.options = { "config" },
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.run = run,
};
