// SPDX-License-Identifier: GPL-2.0-only
/*
 * A process, its child and its grandchild, one at a time on one CPU. Each does 4 rounds of a call
 * and a store, and a parent does 3 more once its child has ended.
 */
#include <err.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "account.h"

#define GENERATIONS 3

static void work(int rounds)
{
	while (rounds--) {
		do_call();
		do_store();
	}
	do_mark();
}

int main(void)
{
	unsigned int generation = 0;
	pid_t child = 0;
	int status;

	do {
		account_begin(generation);
		do_mark();
		work(4);
	} while (generation + 1 < GENERATIONS && !(child = fork()) && ++generation);

	if (child < 0)
		err(1, "fork");
	if (child) {
		if (waitpid(child, &status, 0) < 0 || status)
			errx(1, "the child failed");
		work(3);
	}
	if (!generation)
		account_end();
	return 0;
}
