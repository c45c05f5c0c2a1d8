// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/cursor.h"
#include "src/base/janitor.h"
#include "src/base/memory.h"
#include "src/base/spawn.h"

/*
 * The end of its output is the usual sign that a child is exiting, but one of its own children
 * may hold the pipes open, so we also look from time to time.
 */
#define LOOK_NS_WHILE_OPEN 50000000
#define LOOK_NS_ONCE_CLOSED 200000

/*
 * A limit on address space would not let a sanitizer or Valgrind start, so memory is measured
 * instead. Most children have ended before the first time.
 */
#define MEASURE_EVERY_US 50000

/* So that a child can go on writing while we work. */
#define STREAM_PIPE_BYTES (1 << 20)

enum {
	OUT,
	ERR,
	IN,
	CANCEL,
	WATCHED
};

static char *absolute_path(const char *path)
{
	g_autofree char *here = g_get_current_dir();

	if (g_path_is_absolute(path))
		return g_strdup(path);
	return g_build_filename(here, path + (g_str_has_prefix(path, "./") ? 2 : 0), NULL);
}

/* Given a missing "./perf", newer versions of GLib would find "/usr/bin/./perf". */
char *child_find_program(const char *program)
{
	g_autofree char *path = strchr(program, '/') ? absolute_path(program) : NULL,
			*found = g_find_program_in_path(path ?: program);

	return found ? absolute_path(found) : NULL;
}

static bool start(const struct child_spec *spec, GPid *pid, struct pollfd *fds, GError **error)
{
	struct spawn_pipe pipes[] = {
		[OUT] = { STDOUT_FILENO }, [ERR] = { STDERR_FILENO }, [IN] = { STDIN_FILENO }
	};
	unsigned int count = spec->input ? IN + 1 : IN;

	*pid = spawn(spec, pipes, count, error);
	for (unsigned int i = 0; *pid && i < count; i++)
		fds[i].fd = pipes[i].ours;
	if (*pid && spec->consumer)
		fcntl(fds[OUT].fd, F_SETPIPE_SZ, STREAM_PIPE_BYTES);
	if (*pid && spec->input)
		fcntl(fds[IN].fd, F_SETFL, O_NONBLOCK);
	return *pid;
}

static void hang_up(struct pollfd *pipe)
{
	if (pipe->fd >= 0)
		close(pipe->fd);
	pipe->fd = -1;
}

static void feed(struct pollfd *pipe, struct cursor *input)
{
	ssize_t size = pipe->revents == POLLOUT ? write(pipe->fd, input->at, input->left) : 0;

	cursor_take(input, (size_t)MAX(size, 0));
	if (!input->left || pipe->revents & POLLERR)
		hang_up(pipe);
}

/* Leaves the child a zombie, so that its process group's id cannot be given to another. */
static bool has_ended(GPid pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

static void drain(struct pollfd *pipe, GString *into)
{
	char bytes[1 << 16];
	ssize_t size;

	if (!pipe->revents)
		return;
	size = read(pipe->fd, bytes, sizeof(bytes));
	if (size > 0)
		g_string_append_len(into, bytes, size);
	else
		hang_up(pipe);
}

/* CHILD_EXITED while it is within its limits. */
static enum child_end measure(const struct child_spec *spec, GPid pid)
{
	size_t held = memory_of_group(pid);

	if (spec->max_memory && held > spec->max_memory)
		return CHILD_TOO_LARGE;
	return held > memory_for_children() ? CHILD_OUT_OF_MEMORY : CHILD_EXITED;
}

static enum child_end watch(const struct child_spec *spec, GPid pid, struct pollfd *fds,
			    struct cursor input, struct child *child)
{
	gint64 allowed = (gint64)(spec->seconds * G_USEC_PER_SEC),
	       deadline = g_get_monotonic_time() + allowed, measured = g_get_monotonic_time();

	for (;;) {
		bool open = fds[OUT].fd >= 0 || fds[ERR].fd >= 0, ended = has_ended(pid);
		struct timespec pause = { .tv_nsec =
						  open ? LOOK_NS_WHILE_OPEN : LOOK_NS_ONCE_CLOSED };

		if (!ppoll(fds, WATCHED, ended ? &(struct timespec){ 0 } : &pause, NULL) && ended)
			return CHILD_EXITED;
		if (fds[CANCEL].revents)
			return CHILD_CANCELLED;
		feed(&fds[IN], &input);
		drain(&fds[OUT], child->out);
		drain(&fds[ERR], child->err);
		if (spec->consumer && fds[OUT].revents) {
			if (!spec->consumer->take(child->out, spec->consumer->data))
				return CHILD_CANCELLED;
			deadline = g_get_monotonic_time() + allowed;
		}
		if (MAX(child->out->len, child->err->len) > spec->max_bytes)
			return CHILD_FLOODED;
		if (g_get_monotonic_time() > deadline)
			return CHILD_TIMED_OUT;
		if (g_get_monotonic_time() - measured >= MEASURE_EVERY_US) {
			enum child_end end = measure(spec, pid);

			if (end != CHILD_EXITED)
				return end;
			measured = g_get_monotonic_time();
		}
	}
}

GPid child_start(const struct child_spec *spec, int *log, GError **error)
{
	struct spawn_pipe pipe = { CHILD_LOG_FD };
	GPid pid = spawn(spec, &pipe, log ? 1 : 0, error);
	struct rlimit data;

	if (!pid)
		return 0;
	getrlimit(RLIMIT_DATA, &data);
	data.rlim_cur = MIN(data.rlim_cur, memory_for_children());
	prlimit(pid, RLIMIT_DATA, &data, NULL);
	if (log)
		*log = pipe.ours;
	return pid;
}

bool child_has_ended(GPid pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

int child_stop(GPid pid)
{
	int status = 0;

	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
	janitor_forget_group(pid);
	waitpid(pid, &status, 0);
	return status;
}

static void note_end(struct child *child, int status)
{
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
	if (child->end == CHILD_EXITED && WIFSIGNALED(status))
		child->end = child->status == SIGXFSZ ? CHILD_FLOODED : CHILD_SIGNALLED;
}

struct child *child_new(int status)
{
	struct child *child = g_new(struct child, 1);

	*child = (struct child){ .out = g_string_new(NULL), .err = g_string_new(NULL) };
	note_end(child, status);
	return child;
}

struct child *child_run(const struct child_spec *spec, GError **error)
{
	struct pollfd fds[WATCHED] = {
		[OUT] = { .events = POLLIN },
		[ERR] = { .events = POLLIN },
		[IN] = { .fd = -1, .events = POLLOUT },
		[CANCEL] = { .fd = spec->cancel_fd, .events = POLLIN },
	};
	g_autoptr(GMappedFile) file =
		spec->input ? g_mapped_file_new(spec->input, FALSE, error) : NULL;
	struct cursor input = { 0 };
	struct child *child;
	GPid pid = 0;

	if (file)
		input = (struct cursor){ (const uint8_t *)g_mapped_file_get_contents(file),
					 g_mapped_file_get_length(file) };
	if ((spec->input && !file) || !start(spec, &pid, fds, error))
		return NULL;
	child = child_new(0);
	child->end = watch(spec, pid, fds, input, child);
	note_end(child, child_stop(pid));
	for (int i = OUT; i <= IN; i++)
		hang_up(&fds[i]);
	return child;
}

void child_free(struct child *child)
{
	g_string_free(child->out, TRUE);
	g_string_free(child->err, TRUE);
	g_free(child);
}

bool child_succeeded(const struct child *child)
{
	return child->end == CHILD_EXITED && !child->status;
}

char *child_describe_end(const struct child *child)
{
	switch (child->end) {
	case CHILD_EXITED:
		return g_strdup_printf("exit %d", child->status);
	case CHILD_SIGNALLED:
		return g_strdup_printf("signal %d", child->status);
	case CHILD_TIMED_OUT:
		return g_strdup("time limit");
	case CHILD_FLOODED:
		return g_strdup("output limit");
	case CHILD_TOO_LARGE:
		return g_strdup("memory limit");
	case CHILD_OUT_OF_MEMORY:
		return g_strdup("out of memory");
	case CHILD_FLAGGED:
		return g_strdup("a checker's finding");
	default:
		return g_strdup("interrupted");
	}
}
