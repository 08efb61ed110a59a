// SPDX-License-Identifier: GPL-2.0
/* What launchers and the kernel print when a process ends badly. */
#include <signal.h>

#include "base/memory.h"
#include "input/log/format.h"

#define OTHER_END "status 12 or 10, or a disconnect"

static const struct error_info crashed = {
	NULL,
	"a process crashed",
	ROLE_CONTEXT,
	"A fault signal ended it. Its QPs went with it, so its peers time out or are refused.",
	OTHER_END,
	{ { HYP_UNDETERMINED, "a bug in the program or in a library: its core dump says where",
	    "coredumpctl list" } }
};

static const struct error_info out_of_memory_kill = {
	NULL,
	"a process was killed for lack of memory",
	ROLE_CONTEXT,
	"The host or the job's cgroup ran out of memory. The process's QPs went with it.",
	OTHER_END,
	{ { HYP_UNDETERMINED, "the job needs more memory than it was given",
	    "dmesg | grep -i -B 20 'killed process'" } }
};

static const struct error_info ended = {
	NULL,
	"a process was killed or gave up",
	ROLE_CONTEXT,
	"Its QPs went with it. A launcher ends all the other ranks once one has failed.",
	OTHER_END,
	{ { HYP_UNDETERMINED, "its own last lines, or its host's kernel log, may say why",
	    "dmesg | tail" } }
};

static bool read_death(struct reading *reading)
{
	struct log_error *error = reading->error;
	struct log_facts *facts = &error->facts;

	error->kind = LINE_DEATH;
	*error->device = '\0';
	/* Open MPI 4 prints 0 for any pid. */
	facts->pid = number_at(reading, SLOT_PID) > 0 ? facts->pid : -1;
	error->info = facts->out_of_memory	     ? &out_of_memory_kill :
		      is_fault_signal(facts->signal) ? &crashed :
						       &ended;
	return true;
}

/* The line's own prefix is the launcher's. */
static bool read_launchers_report(struct reading *reading)
{
	struct log_facts *facts = &reading->error->facts;

	facts->rank = number_at(reading, SLOT_RANK);
	facts->local_rank = -1;
	facts->task = -1;
	return read_death(reading);
}

static int64_t signal_described(const char *text)
{
	static const struct {
		const char *words;
		int signal;
	} signals[] = {
		{ "Segmentation fault", SIGSEGV },
		{ "Bus error", SIGBUS },
		{ "Illegal instruction", SIGILL },
		{ "Floating point exception", SIGFPE },
		{ "Aborted", SIGABRT },
		{ "Killed", SIGKILL },
		{ "Terminated", SIGTERM },
		{ "Interrupt", SIGINT },
		{ "Hangup", SIGHUP },
		{ "Broken pipe", SIGPIPE },
		{ "Trace/breakpoint trap", SIGTRAP },
		{ "Quit", SIGQUIT },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(signals); i++) {
		if (!strncasecmp(text, signals[i].words, strlen(signals[i].words)))
			return signals[i].signal;
	}
	return -1;
}

static bool read_srun(struct reading *reading)
{
	struct log_facts *facts = &reading->error->facts;
	char text[LOG_NAME_SIZE];

	capture_text(&reading->match, SLOT_TEXT, text, sizeof(text));
	facts->out_of_memory = !strncasecmp(text, "Out Of Memory", 13);
	facts->signal = facts->out_of_memory ? SIGKILL : signal_described(text);
	read_launchers_report(reading);
	facts->task = facts->rank;
	return facts->signal > 0 || facts->exit_code >= 0;
}

static bool read_srun_range(struct reading *reading)
{
	char tasks[LOG_NAME_SIZE];

	add_detail(reading->error, "tasks %s",
		   capture_text(&reading->match, SLOT_A, tasks, sizeof(tasks)));
	return read_srun(reading);
}

static bool read_node_failure(struct reading *reading)
{
	reading->error->facts.node_failed = true;
	add_detail(reading->error, "its node failed");
	return read_launchers_report(reading);
}

/* The host in the line is the one that runs the job's script. */
static bool read_cancellation(struct reading *reading)
{
	char reason[LOG_NAME_SIZE];

	reading->error->facts.cancelled = true;
	*reading->error->host = '\0';
	capture_text(&reading->match, SLOT_TEXT, reason, sizeof(reason));
	add_detail(reading->error, "cancelled%s%s", *reason ? " due to " : "", reason);
	return read_launchers_report(reading);
}

/* Python gives a signal as a negative exit code. */
static bool read_torchrun(struct reading *reading)
{
	struct log_facts *facts = &reading->error->facts;
	int64_t code = number_at(reading, SLOT_A);

	if (code < -NSIG || code > UINT8_MAX)
		return false;
	facts->signal = code < 0 ? -code : -1;
	facts->exit_code = code < 0 ? -1 : code;
	facts->rank = number_at(reading, SLOT_RANK);
	facts->local_rank = number_at(reading, SLOT_B);
	return read_death(reading);
}

/* MPICH's "EXIT CODE" is the wait status: a signal, with 128 added after a core dump. */
static bool read_hydra(struct reading *reading)
{
	struct log_facts *facts = &reading->error->facts;

	if (facts->exit_code > 128 && facts->exit_code < 128 + NSIG)
		facts->signal = facts->exit_code - 128;
	return read_launchers_report(reading);
}

static bool read_signal_handler(struct reading *reading)
{
	int64_t pid = reading->error->facts.pid;

	read_death(reading);
	reading->error->facts.pid = pid;
	return pid > 0 && is_fault_signal(reading->error->facts.signal);
}

static bool read_fault(struct reading *reading, int signal)
{
	reading->error->facts.signal = signal;
	return read_death(reading);
}

static bool read_segfault(struct reading *reading)
{
	return read_fault(reading, SIGSEGV);
}

static bool read_invalid_opcode(struct reading *reading)
{
	return read_fault(reading, SIGILL);
}

static bool read_divide_error(struct reading *reading)
{
	return read_fault(reading, SIGFPE);
}

static bool read_oom_kill(struct reading *reading)
{
	reading->error->facts.out_of_memory = true;
	return read_fault(reading, SIGKILL);
}

#define DEATH(function) .info = &ended, .refine = (function)

const struct format death_formats[] = {
	{ "srun",
	  "srun: error: {host:w}: task {rank}: {text:t}",
	  { "exit code {exit_code}" },
	  DEATH(read_srun) },
	{ "srun",
	  "srun: error: {host:w}: tasks {a:w}: {text:t}",
	  { "exit code {exit_code}" },
	  DEATH(read_srun_range) },
	{ "srun", "srun: error: Node failure on {host:w}", DEATH(read_node_failure) },
	{ "Slurm",
	  "JOB {job:w} ON {a:w} CANCELLED AT",
	  { "DUE TO {text:t}" },
	  DEATH(read_cancellation) },
	{ "Slurm",
	  "STEP {job:w} ON {a:w} CANCELLED AT",
	  { "DUE TO {text:t}" },
	  DEATH(read_cancellation) },
	{ "mpirun",
	  "noticed that process rank {rank} with PID {pid} on node {host:w} exited on signal "
	  "{signal}",
	  DEATH(read_launchers_report) },
	{ "mpirun", "has exited due to process rank {rank} with PID {pid} on node {host:w} exiting",
	  DEATH(read_launchers_report) },
	{ "mpiexec", "RANK {rank} PID {pid} RUNNING AT {host:w} = KILLED BY SIGNAL: {signal}",
	  DEATH(read_launchers_report) },
	{ "mpiexec", "PID {pid} RUNNING AT {host:w} = EXIT CODE: {exit_code}", DEATH(read_hydra) },
	{ "torchrun", "failed (exitcode: {a}) local_rank: {b} (pid: {pid})", DEATH(read_torchrun) },
	{ "torchrun", "host : {host:w} rank : {rank} (local_rank: {b}) exitcode : {a} (pid: {pid})",
	  DEATH(read_torchrun) },
	{ "UCX", "Caught signal {signal} (", DEATH(read_signal_handler) },
	{ "Open MPI", "] Signal: {text:t} ({signal})", DEATH(read_signal_handler) },
	{ "the kernel", "[{pid}]: segfault at", DEATH(read_segfault) },
	{ "the kernel", "[{pid}] general protection", DEATH(read_segfault) },
	{ "the kernel", "[{pid}] trap invalid opcode", DEATH(read_invalid_opcode) },
	{ "the kernel", "[{pid}] trap divide error", DEATH(read_divide_error) },
	{ "the kernel", "Killed process {pid} ({op:t}){*}total-vm", DEATH(read_oom_kill) },
	{}
};
