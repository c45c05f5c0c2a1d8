// SPDX-License-Identifier: GPL-2.0-only
/* Three children: one only forks, one then runs this program anew, and one is spawned. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char word[] = "child", *again[] = { argv[0], word, NULL };
	pid_t pid;

	if (argc > 1)
		return puts(argv[1]) < 0;
	if (!fork())
		return 0;
	if (!fork()) {
		/* As a daemon would. */
		for (int fd = 3; fd < 128; fd++)
			close(fd);
		execv("/proc/self/exe", again);
		return 1;
	}
	posix_spawn(&pid, argv[0], NULL, NULL, again, environ);
	while (wait(NULL) > 0)
		continue;
	return 0;
}
