// SPDX-License-Identifier: GPL-2.0
/*
 * Passes messages round a ring until rank 0 gets SIGUSR1. SIGUSR2 makes a rank write through a null
 * pointer. The test builds it, since few hosts have MPI.
 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define WORDS 256
#define WARM_UP_ROUNDS 50

static volatile sig_atomic_t last_signal;

static void note_signal(int number)
{
	last_signal = number;
}

int main(int argc, char **argv)
{
	int rank, size, round, is_done = 0, out[WORDS] = {}, in[WORDS];
	volatile int *volatile nowhere = NULL;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	signal(SIGUSR1, note_signal);
	signal(SIGUSR2, note_signal);
	for (round = 0; !is_done; round++) {
		MPI_Sendrecv(out, WORDS, MPI_INT, (rank + 1) % size, 0, in, WORDS, MPI_INT,
			     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		if (round == WARM_UP_ROUNDS) {
			printf("rank %d is pid %d\n", rank, getpid());
			fflush(stdout);
		}
		if (last_signal == SIGUSR2)
			*nowhere = 1;
		is_done = last_signal == SIGUSR1;
		MPI_Bcast(&is_done, 1, MPI_INT, 0, MPI_COMM_WORLD);
	}
	return MPI_Finalize();
}
