/* SPDX-License-Identifier: GPL-2.0 */
/* What a cgroup's path says about a job, as Slurm, PBS, Kubernetes and containers name theirs. */
#ifndef RDMA_QPERR_CODES_CGROUP_H
#define RDMA_QPERR_CODES_CGROUP_H

#define QPERR_JOB_MAX 64
#define QPERR_RANK_MAX 10
/* What a job's name may have. It is never quoted or escaped. */
#define QPERR_JOB_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@:+[]"

/* Each is empty if the path does not have it. */
struct qperr_cgroup_names {
	char job[QPERR_JOB_MAX];
	char task[QPERR_RANK_MAX]; /* Slurm's. Under another launcher, many ranks share one. */
	char pod[37];
	char container[13]; /* the start of the innermost one's id */
};

void qperr_cgroup_read_names(const char *path, struct qperr_cgroup_names *names);

#endif
