// SPDX-License-Identifier: GPL-2.0-only
/*
 * posix_spawn() can set no limit, and g_spawn() copies our page tables for each of a run's
 * thousand children, which took an eighth of all its time. So this shares our memory until the
 * exec.
 */
#include "src/base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/error.h"
#include "src/base/janitor.h"

#define STACK_BYTES (1 << 16)

struct launch {
	const struct child_spec *spec;
	const struct spawn_pipe *pipes;
	unsigned int count;
	int ends[SPAWN_MAX_PIPES]; /* the child's */
	int report;		   /* takes the errno of a failed start */
};

static bool arrange_descriptors(const struct launch *launch)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (nothing < 0)
		return false;
	close_range(STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_CLOEXEC);
	if (dup2(nothing, STDIN_FILENO) < 0)
		return false;
	if (launch->spec->quiet &&
	    (dup2(nothing, STDOUT_FILENO) < 0 || dup2(nothing, STDERR_FILENO) < 0))
		return false;
	for (unsigned int i = 0; i < launch->count; i++)
		if (dup2(launch->ends[i], launch->pipes[i].theirs) < 0)
			return false;
	return true;
}

/* Nobody else sees this mount. Under a seccomp filter, the attempt could be fatal. */
static void hide_kallsyms(void)
{
	if (!prctl(PR_GET_SECCOMP) && !unshare(CLONE_NEWNS) &&
	    !mount(NULL, "/proc", NULL, MS_REC | MS_PRIVATE, NULL))
		mount("/dev/null", "/proc/kallsyms", NULL, MS_BIND, NULL);
}

/* Makes only system calls, since it runs in our memory. */
static int become(void *data)
{
	const struct launch *launch = data;
	const struct child_spec *spec = launch->spec;
	sigset_t none;

	setpgid(0, 0);
	janitor_note_group(getpid());
	if (!spec->any_thread)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ spec->max_bytes, spec->max_bytes });
	if (spec->drop_capabilities) {
		prctl(PR_CAPBSET_DROP, CAP_SYSLOG);
		prctl(PR_CAPBSET_DROP, CAP_SYS_CHROOT);
	}
	if (spec->hide_kallsyms)
		hide_kallsyms();
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	/* Unlike execve(), this gives a script without "#!" to the shell. */
	if (arrange_descriptors(launch) && (!spec->folder || !chdir(spec->folder)))
		execvpe(*spec->argv, (char *const *)spec->argv,
			spec->envp ? (char *const *)spec->envp : environ);
	_exit(write(launch->report, &errno, sizeof(errno)) < 0 ? 126 : 127);
}

static bool open_pipe(struct spawn_pipe *pipe, int *theirs)
{
	int ends[2];
	bool inward = pipe->theirs == STDIN_FILENO;

	if (pipe2(ends, O_CLOEXEC))
		return false;
	pipe->ours = ends[inward];
	*theirs = ends[!inward];
	return true;
}

GPid spawn(const struct child_spec *spec, struct spawn_pipe *pipes, unsigned int count,
	   GError **error)
{
	struct launch launch = { spec, pipes, .report = -1 };
	struct spawn_pipe report = { -1, -1 };
	_Alignas(16) char stack[STACK_BYTES];
	int failure = 0;
	GPid pid = -1;

	while (launch.count < count && open_pipe(&pipes[launch.count], &launch.ends[launch.count]))
		launch.count++;
	if (launch.count == count && open_pipe(&report, &launch.report))
		pid = clone(become, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
			    &launch);
	failure = pid < 0 ? errno : 0;
	close(launch.report);
	if (pid > 0 && read(report.ours, &failure, sizeof(failure)) > 0) {
		janitor_forget_group(pid);
		waitpid(pid, NULL, 0);
	}
	close(report.ours);
	for (unsigned int i = 0; i < launch.count; i++) {
		close(launch.ends[i]);
		if (failure)
			close(pipes[i].ours);
	}
	if (failure)
		set_error(error, "%s: %s", *spec->argv, g_strerror(failure));
	return failure ? 0 : pid;
}
