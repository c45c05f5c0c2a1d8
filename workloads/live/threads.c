// SPDX-License-Identifier: GPL-2.0-only
/*
 * Four threads at once. Thread n makes 5 + n calls, each followed by a store, and after each it
 * yields or sleeps. Thread 3 works on another CPU; the others compete for one.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <unistd.h>

#include "account.h"

#define THREADS 4

static void work(unsigned int thread)
{
	if (thread == 3)
		do_move();
	do_mark();
	for (unsigned int round = 0; round < 5 + thread; round++) {
		do_call();
		do_store();
		if (round % 4)
			usleep(50);
		else
			sched_yield();
	}
	do_mark();
}

static void *start(void *thread)
{
	account_begin((unsigned int)(uintptr_t)thread);
	work((unsigned int)(uintptr_t)thread);
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];

	account_begin(0);
	for (uintptr_t thread = 1; thread < THREADS; thread++)
		if ((errno = pthread_create(&threads[thread], NULL, start, (void *)thread)))
			err(1, "cannot start a thread");
	work(0);
	for (int thread = 1; thread < THREADS; thread++)
		pthread_join(threads[thread], NULL);
	account_end();
	return 0;
}
