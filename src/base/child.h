/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Takes a child's standard output as it comes. The time limit then holds for each wait. */
struct child_consumer {
	/* Erases from @out what it has used. If it fails, the child is cancelled. */
	bool (*take)(GString *out, void *data);
	void *data;
};

/* How to run a program. It gets a process group of its own, which never outlives the call. */
struct child_spec {
	const char *const *argv;
	const char *const *envp; /* NULL: ours */
	const char *folder;	 /* NULL: ours */
	const char *input; /* a file to send down a pipe to its standard input; NULL: nothing */
	double seconds;
	size_t max_bytes;  /* for each of its two outputs, and for each file that it writes */
	size_t max_memory; /* for its process group, by memory_of_group(); 0: all that can be spared
			    */
	int cancel_fd;	   /* the child is killed once this is readable; -1: never */
	bool drop_capabilities; /* run it without CAP_SYSLOG and CAP_SYS_CHROOT, if we may */
	bool hide_kallsyms;	/* show it an empty /proc/kallsyms, if we may */
	const struct child_consumer *consumer; /* may be NULL */
	bool quiet;	 /* of spawn(): an output that has no pipe is discarded */
	bool any_thread; /* of spawn(): it may outlive the thread that starts it */
};

enum child_end {
	CHILD_EXITED,
	CHILD_SIGNALLED,
	CHILD_TIMED_OUT,
	CHILD_FLOODED,
	CHILD_TOO_LARGE,     /* it has passed @max_memory */
	CHILD_OUT_OF_MEMORY, /* before that, it has passed memory_for_children() */
	CHILD_CANCELLED,
	CHILD_FLAGGED, /* the caller has found a checker's complaint in @err */
};

struct child {
	enum child_end end;
	int status; /* the exit status, the signal, or where that complaint starts */
	GString *out, *err;
};

/* The absolute path of @program, or NULL. As in a shell, only a name with no slash is in PATH. */
char *child_find_program(const char *program);

/* Runs a program to its end or to a limit. NULL only if it cannot be started. */
struct child *child_run(const struct child_spec *spec, GError **error);

/* One that has ended with this wait status, and has printed nothing so far. */
struct child *child_new(int status);
void child_free(struct child *child);

/*
 * Starts a program that shares our outputs, and returns its id or 0. With @log, it gets a pipe as
 * descriptor CHILD_LOG_FD, whose reading end that is. The caller keeps the time, and calls
 * child_stop().
 * Nobody watches its memory, so allocations beyond memory_for_children() fail.
 */
#define CHILD_LOG_FD 99
GPid child_start(const struct child_spec *spec, int *log, GError **error);
bool child_has_ended(GPid pid);

/* Kills the program's process group and returns the wait status. */
int child_stop(GPid pid);

bool child_succeeded(const struct child *child);

/* How it ended, such as "exit 1", "signal 11", "time limit", "output limit" or "memory limit". */
char *child_describe_end(const struct child *child);

typedef struct child Child;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)
