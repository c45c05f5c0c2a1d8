// SPDX-License-Identifier: GPL-2.0-only
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "account.h"

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* perfvet finds these by name, so the compiler must neither inline, clone nor merge them. */
#define LANDMARK __attribute__((noinline, weak))

void called(void);
void store(void);
void touch(char *address);
extern volatile uint64_t stored;

volatile uint64_t stored;

static int account;
static cpu_set_t allowed;
static _Thread_local unsigned int number;
static _Thread_local int cpu;

LANDMARK void called(void)
{
	__asm__ volatile("");
}

LANDMARK void store(void)
{
	stored = 1;
}

LANDMARK void touch(char *address)
{
	*(volatile char *)address = 1;
}

static unsigned long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (unsigned long long)time.tv_sec * 1000000000 + (unsigned long long)time.tv_nsec;
}

/* An account with a line missing would be held against perf. */
#define enter(...) (dprintf(account, __VA_ARGS__) < 0 ? err(1, "account") : (void)0)

static void hold_to(int wanted)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET((size_t)wanted, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		err(1, "sched_setaffinity");
	cpu = wanted;
}

void account_begin(unsigned int thread)
{
	if (!thread) {
		account = open("account", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
		if (account < 0 || sched_getaffinity(0, sizeof(allowed), &allowed))
			err(1, "account");
	}
	number = thread;
	hold_to(sched_getcpu());
	enter("task %u %d %d\n", number, getpid(), gettid());
}

void account_end(void)
{
	enter("end\n");
}

static void note(const char *what, uintptr_t function, uintptr_t address, unsigned long long before)
{
	enter("%s %u %d %lu %lu %llu %llu\n", what, number, cpu, function, address, before, now());
}

void do_call(void)
{
	unsigned long long before = now();

	called();
	note("call", (uintptr_t)called, (uintptr_t)called, before);
}

void do_store(void)
{
	unsigned long long before = now();

	store();
	note("store", (uintptr_t)store, (uintptr_t)&stored, before);
}

void do_fault(char *address)
{
	unsigned long long before = now();

	touch(address);
	note("fault", (uintptr_t)touch, (uintptr_t)address, before);
}

/* The counts belong to the time only if no switch falls between reading the one and the other. */
void do_mark(void)
{
	struct rusage before, after;
	unsigned long long time;

	do {
		getrusage(RUSAGE_THREAD, &before);
		time = now();
		getrusage(RUSAGE_THREAD, &after);
	} while (before.ru_nvcsw != after.ru_nvcsw || before.ru_nivcsw != after.ru_nivcsw);
	enter("mark %u %llu %ld %ld\n", number, time, after.ru_nvcsw, after.ru_nivcsw);
}

void do_move(void)
{
	int next = cpu;

	do
		next = (next + 1) % CPU_SETSIZE;
	while (!CPU_ISSET((size_t)next, &allowed));
	hold_to(next);
}
