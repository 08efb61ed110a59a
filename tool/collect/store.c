// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "collect/grow.h"
#include "collect/manifest.h"
#include "collect/rotation.h"
#include "collect/store.h"

#define DELIVERY_TIMEOUT 20
/* /run is memory. */
#define MAX_PENDING_SIZE (64 << 20)

struct delivery {
	const struct config *config;
	bool may_rotate;
};

int store_lock(const char *name, bool wait)
{
	AUTO_FREE char *path = format_string(RUN_DIRECTORY "/%s.lock", name);
	int fd, err = make_directory(RUN_DIRECTORY);

	if (err)
		return -err;
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return -errno;
	if (!flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)))
		return fd;
	err = errno;
	close(fd);
	return -err;
}

/* What a writer that was killed has left. The caller's lock keeps out any other. */
static void remove_partial_files(const char *directory)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "%s/{" DUMP_NAMES ",ledger}.partial-*", directory);
	for (i = 0; i < files.gl_pathc; i++)
		unlink(files.gl_pathv[i]);
}

/* What cannot be read cannot be added to, and may still be of use. Returns an errno. */
static int set_aside(const char *path)
{
	AUTO_FREE char *aside = NULL;
	struct stat status;

	if (stat(path, &status))
		return errno;
	aside = format_string("%.*s-damaged%ju.tar.gz", (int)(strlen(path) - strlen(".tar.gz")),
			      path, (uintmax_t)status.st_ino);
	return rename(path, aside) ? errno : 0;
}

/* Without @limits, it makes no room. */
static int write_dump(const char *directory, const char *name, const struct dump *dump,
		      const struct dump_limits *limits)
{
	AUTO_FREE char *path = format_string("%s/%s", directory, name);
	AUTO_TEXT struct text bytes = {};
	int fd, err;

	if (dump_pack(dump, &bytes))
		return EIO;
	err = replace_file(path, &bytes);
	if ((err == ENOSPC || err == EDQUOT) && limits &&
	    make_room(directory, name, dump, bytes.length, *limits))
		err = replace_file(path, &bytes);
	if (err)
		return err;
	/* The new name is on the disk before the pending dump, or an old one, goes. */
	fd = open(directory, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
	return 0;
}

/* The only way in which a dump is written, so that none is ever replaced by less. */
static int add_to_dump(const char *directory, const char *name, const struct dump *addition,
		       const struct dump_limits *limits)
{
	AUTO_FREE char *path = format_string("%s/%s", directory, name);
	AUTO_DUMP struct dump old = {}, grown = {};
	int err = make_directory(directory);

	if (err)
		return err;
	remove_partial_files(directory);
	if (access(path, R_OK))
		return errno == ENOENT ? write_dump(directory, name, addition, limits) : errno;
	if (dump_unpack(path, NULL, &old) || dump_grow(&grown, &old, addition))
		return set_aside(path) ?: write_dump(directory, name, addition, limits);
	return write_dump(directory, name, &grown, limits);
}

int store_stage(const char *name, const struct dump *dump)
{
	struct dump_limits limits = { UINT64_MAX, MAX_PENDING_SIZE };
	int err, lock = store_lock("pending", true);
	size_t lost;

	if (lock < 0)
		return -lock;
	remove_partial_files(RUN_DIRECTORY);
	err = add_to_dump(PENDING_DIRECTORY, name, dump, &limits);
	lost = delete_surplus(PENDING_DIRECTORY, name, limits);
	if (lost)
		warn(PENDING_DIRECTORY " is full; deleted %zu dump%s", lost, plural(lost));
	close(lock);
	return err;
}

/* If the disk was slow, the pending dump may have grown meanwhile. */
static void remove_if_same(const char *path, const struct stat *before)
{
	int lock = store_lock("pending", true);
	struct stat after;

	if (lock < 0)
		return;
	if (!stat(path, &after) && after.st_ino == before->st_ino)
		unlink(path);
	close(lock);
}

/* Returns NULL, or what went wrong. */
static const char *deliver(const struct delivery *delivery, const char *pending)
{
	const struct config *config = delivery->config;
	struct dump_limits limits = { config->max_dumps, config->max_size };
	const char *problem, *name = last_component(pending);
	AUTO_FREE char *path = format_string("%s/%s", config->directory, name);
	bool is_new = access(path, F_OK) && errno == ENOENT;
	AUTO_DUMP struct dump addition = {};
	struct stat before;
	int err;

	if (stat(pending, &before) || (is_new && !delivery->may_rotate))
		return NULL;
	problem = dump_unpack(pending, NULL, &addition);
	if (problem)
		return intern_format("%s: %s", pending, problem);
	/* A change does not bring back a dump that was deleted. */
	if (is_new && dump_number(&addition, ONLY_CHANGES) && !access(config->directory, F_OK)) {
		remove_if_same(pending, &before);
		return NULL;
	}
	err = add_to_dump(config->directory, name, &addition,
			  delivery->may_rotate ? &limits : NULL);
	if (err)
		return intern_format("cannot write to %s: %s", config->directory, strerror(err));
	remove_if_same(pending, &before);
	if (delivery->may_rotate)
		delete_surplus(config->directory, name, limits);
	return NULL;
}

/* One that does not fit must not hold up the others. */
static void deliver_pending(const void *context)
{
	const struct delivery *delivery = context;
	const char *problem;
	int reported = 0, lock = store_lock("deliver", false);
	AUTO_GLOB glob_t files = {};
	size_t i;

	if (lock == -EWOULDBLOCK)
		printf("an earlier write to %s still hangs", delivery->config->directory);
	else if (lock < 0)
		printf("cannot lock a file in " RUN_DIRECTORY ": %s", strerror(-lock));
	if (lock < 0)
		return;
	find_paths(&files, PENDING_DIRECTORY "/" DUMP_NAMES);
	for (i = 0; i < files.gl_pathc; i++) {
		problem = deliver(delivery, files.gl_pathv[i]);
		if (problem && !reported++)
			fputs(problem, stdout);
	}
}

size_t store_count_pending(void)
{
	AUTO_GLOB glob_t files;

	find_paths(&files, PENDING_DIRECTORY "/" DUMP_NAMES);
	return files.gl_pathc;
}

bool store_deliver(const struct config *config, bool may_rotate)
{
	struct delivery delivery = { config, may_rotate };
	struct job job = { .function = deliver_pending, .context = &delivery };
	bool delivered;

	if (!store_count_pending())
		return true;
	run_jobs(&job, 1, DELIVERY_TIMEOUT);
	if (job.problem && !job.output.length)
		text_add(&job.output, "writing to %s %s", config->directory, job.problem);
	delivered = !job.output.length;
	if (!delivered)
		warn("%s; the dump waits in " PENDING_DIRECTORY " for the next try",
		     job.output.data);
	text_free(&job.output);
	return delivered;
}

char *store_find(const struct config *config, const char *load_id, uint64_t id)
{
	static const char *const wanted[] = { "manifest", NULL };
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "%s/qperr-*-%.8s-*.tar.gz", config->directory, load_id);
	for (i = files.gl_pathc; i--;) {
		AUTO_DUMP struct dump dump = {};

		dump_unpack(files.gl_pathv[i], wanted, &dump);
		if (dump_number(&dump, "first_id") <= id && id <= dump_number(&dump, "last_id"))
			return copy_string(files.gl_pathv[i]);
	}
	return NULL;
}
