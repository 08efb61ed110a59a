// SPDX-License-Identifier: GPL-2.0
/*
 * usage: socket_ping rds|smc FROM TO
 * Sends a message over a socket family that runs on RDMA, for each line of its
 * input, and prints "answered" each time.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SMC_PORT 7999

static struct sockaddr_in address_of(const char *text, int port)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(port) };

	if (inet_pton(AF_INET, text, &address.sin_addr) != 1)
		errx(2, "not an address: %s", text);
	return address;
}

static int bound_socket(int family, int type, struct sockaddr_in local)
{
	int fd = socket(family, type, 0);

	if (fd < 0 || bind(fd, (void *)&local, sizeof(local)))
		err(1, "binding a socket");
	return fd;
}

static void start_echo_server(struct sockaddr_in local)
{
	int fd = bound_socket(AF_SMC, SOCK_STREAM, local);
	char byte;

	if (listen(fd, 1))
		err(1, "listen");
	if (fork())
		return;
	fd = accept(fd, NULL, NULL);
	while (read(fd, &byte, 1) == 1 && write(fd, &byte, 1) == 1)
		;
	_exit(0);
}

int main(int argc, char **argv)
{
	struct sockaddr_in peer;
	char line[64];
	int fd, smc;

	if (argc != 4)
		errx(2, "usage: socket_ping rds|smc FROM TO");
	smc = !strcmp(argv[1], "smc");
	/* The kernel itself answers an RDS message to port 0. */
	peer = address_of(argv[3], smc ? SMC_PORT : 0);
	if (smc)
		start_echo_server(peer);
	fd = bound_socket(smc ? AF_SMC : AF_RDS, smc ? SOCK_STREAM : SOCK_SEQPACKET,
			  address_of(argv[2], 0));
	if (smc && connect(fd, (void *)&peer, sizeof(peer)))
		err(1, "connect");
	setlinebuf(stdout);
	while (fgets(line, sizeof(line), stdin)) {
		if (sendto(fd, line, smc, 0, smc ? NULL : (void *)&peer, smc ? 0 : sizeof(peer)) <
			    0 ||
		    recv(fd, line, sizeof(line), 0) < 0)
			err(1, "exchanging a message");
		puts("answered");
	}
	return 0;
}
