// SPDX-License-Identifier: GPL-2.0
/* The environment is read with page faults off and with no lock, so nothing here can wait. */
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/losses.h"
#include "base/workqueue.h"
#include "capture/launch.h"
#include "compat/compat.h"

#define MAX_ENVIRONMENT (256 << 10)
#define CHUNK 128
#define LONGEST_NAME 24

/* The best first. Under "srun torchrun", a host's workers all inherit one SLURM_PROCID. */
static const char *const rank_variables[] = { "RANK=",	   "OMPI_COMM_WORLD_RANK=", "PMIX_RANK=",
					      "PMI_RANK=", "SLURM_PROCID=",	    NULL };

static const char *const job_variables[] = { "SLURM_JOB_ID=",	"SLURM_JOB_SLUID=",
					     "PBS_JOBID=",	"TORCHELASTIC_RUN_ID=",
					     "PMIX_NAMESPACE=", NULL };

struct reader {
	struct qperr_launch *launch;
	char variable[LONGEST_NAME + QPERR_JOB_MAX];
	unsigned int length; /* past the buffer for a variable that is too long, or not whole */
	unsigned int best_job;
	unsigned int best_rank;
};

struct late_read {
	struct work_struct work;
	struct qperr_process *process;
	struct task_struct *task;
};

static void take_if_better(const char *variable, const char *const *names, unsigned int *best,
			   const char *letters, char *to, size_t size)
{
	const char *value;
	unsigned int i;

	for (i = 0; i < *best && names[i]; i++) {
		if (*variable != *names[i] || !str_has_prefix(variable, names[i]))
			continue;
		value = variable + strlen(names[i]);
		/* "none" is torchrun's default. */
		if (!*value || value[strspn(value, letters)] || strlen(value) >= size ||
		    !strcmp(value, "none"))
			return;
		strscpy(to, value, size);
		*best = i;
	}
}

static void read_byte(struct reader *reader, char byte)
{
	struct qperr_launch *launch = reader->launch;
	bool is_whole = reader->length < sizeof(reader->variable);

	if (is_whole)
		reader->variable[reader->length++] = byte;
	if (byte)
		return;
	reader->length = 0;
	if (!is_whole)
		return;
	take_if_better(reader->variable, job_variables, &reader->best_job, QPERR_JOB_LETTERS,
		       launch->job, sizeof(launch->job));
	take_if_better(reader->variable, rank_variables, &reader->best_rank, "0123456789",
		       launch->rank, sizeof(launch->rank));
}

/* @mm is the one in use. */
static bool read_environment(struct qperr_process *process, const struct mm_struct *mm)
{
	struct reader reader = { &process->launch, .best_job = UINT_MAX, .best_rank = UINT_MAX };
	unsigned long at = READ_ONCE(mm->env_start), end = READ_ONCE(mm->env_end);
	bool is_whole = end <= at + MAX_ENVIRONMENT;
	unsigned int i, length;
	char chunk[CHUNK];

	for (end = min(end, at + MAX_ENVIRONMENT); at < end; at += length) {
		length = min(end - at, CHUNK - at % CHUNK);
		if (copy_from_user_nofault(chunk, (const void __user *)at, length)) {
			reader.length = sizeof(reader.variable);
			is_whole = false;
			continue;
		}
		for (i = 0; i < length; i++)
			read_byte(&reader, chunk[i]);
	}
	memzero_explicit(chunk, sizeof(chunk));
	memzero_explicit(reader.variable, sizeof(reader.variable));
	/* Pairs with record/process.c. */
	smp_store_release(&process->has_launch, true);
	return is_whole;
}

/* A work item of its own, since the last user of the memory has to free it. */
static void read_from_worker(struct work_struct *work)
{
	struct late_read *late = container_of(work, struct late_read, work);
	struct mm_struct *mm = get_task_mm(late->task);

	if (mm) {
		kthread_use_mm(mm);
		read_environment(late->process, mm);
		kthread_unuse_mm(mm);
		mmput(mm);
	}
	put_task_struct(late->task);
	qperr_process_put(late->process);
	kfree(late);
}

bool qperr_launch_capture(struct qperr_process *process, struct task_struct *task)
{
	struct late_read *late;

	if (task == current && current->mm)
		return read_environment(process, current->mm);
	late = kmalloc(sizeof(*late), QPERR_GFP);
	if (!late)
		return false;
	late->process = qperr_process_get(process);
	late->task = get_task_struct(task);
	INIT_WORK(&late->work, read_from_worker);
	queue_work(qperr_wq, &late->work);
	return true;
}
