// SPDX-License-Identifier: GPL-2.0-only
/* Threads that name themselves and share a lock. The last one still runs when the process exits. */
#include <pthread.h>
#include <stdio.h>

#define WORKERS 3
#define ROUNDS 3000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned int total;

static void *work(void *name)
{
	pthread_setname_np(pthread_self(), name);
	for (int i = 0; i < ROUNDS; i++) {
		pthread_mutex_lock(&lock);
		total++;
		pthread_mutex_unlock(&lock);
	}
	return NULL;
}

static void *linger(void *barrier)
{
	pthread_barrier_wait(barrier);
	while (total)
		continue;
	return NULL;
}

int main(void)
{
	static pthread_barrier_t barrier;
	static char name[] = "worker";
	pthread_t threads[WORKERS];

	for (int i = 0; i < WORKERS; i++)
		pthread_create(&threads[i], NULL, work, name);
	for (int i = 0; i < WORKERS; i++)
		pthread_join(threads[i], NULL);
	printf("%u\n", total);
	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&threads[0], NULL, linger, &barrier);
	pthread_barrier_wait(&barrier);
	return 0;
}
