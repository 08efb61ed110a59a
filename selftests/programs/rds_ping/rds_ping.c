// SPDX-License-Identifier: GPL-2.0
/*
 * usage: rds_ping FROM TO
 * Sends an RDS message to port 0, which the kernel itself answers, and waits for that.
 */
#include <arpa/inet.h>
#include <err.h>

int main(int argc, char **argv)
{
	struct sockaddr_in local = { .sin_family = AF_INET }, peer = local;
	int fd = socket(AF_RDS, SOCK_SEQPACKET, 0);
	char byte = 0;

	if (argc != 3 || !inet_aton(argv[1], &local.sin_addr) ||
	    !inet_aton(argv[2], &peer.sin_addr))
		errx(2, "usage: rds_ping FROM TO");
	if (bind(fd, (void *)&local, sizeof(local)) ||
	    sendto(fd, &byte, 0, 0, (void *)&peer, sizeof(peer)) || recv(fd, &byte, 1, 0) < 0)
		err(1, "ping");
	return 0;
}
