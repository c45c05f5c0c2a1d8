// SPDX-License-Identifier: GPL-2.0-only
/* cpu_share COMMAND...: prints its seconds on the clock, its own CPU seconds, and those with its
 * children's. */
#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
	g_autoptr(GTimer) timer = g_timer_new();
	struct timespec own;
	struct rusage all;
	clockid_t clock;
	siginfo_t info;
	int status;
	GPid pid;

	/* Its own time can be read only until it is reaped. */
	if (!g_spawn_async(NULL, argv + 1, NULL,
			   G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
				   G_SPAWN_STDOUT_TO_DEV_NULL,
			   NULL, NULL, &pid, NULL) ||
	    clock_getcpuclockid(pid, &clock) ||
	    waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) || clock_gettime(clock, &own) ||
	    wait4(pid, &status, 0, &all) < 0 || status) {
		fputs("cpu_share: the command has failed\n", stderr);
		return 1;
	}
	printf("%.3f %.3f %.3f\n", g_timer_elapsed(timer, NULL),
	       (double)own.tv_sec + (double)own.tv_nsec / 1e9,
	       seconds_of(all.ru_utime) + seconds_of(all.ru_stime));
	return 0;
}
