// SPDX-License-Identifier: GPL-2.0-only
/* Signals from a timer, at any instruction, and from faults, whose handler returns or jumps out. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#define TICKS 20

static volatile int ticks, *page;
static volatile unsigned int calls;
static sigjmp_buf escape;

static void on_tick(int signal)
{
	ticks++;
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
	if (info->si_addr != page)
		siglongjmp(escape, 1);
	mprotect((void *)page, sizeof(*page), PROT_READ | PROT_WRITE);
}

static void __attribute__((noinline)) called(void)
{
	calls++;
}

int main(void)
{
	void (*volatile call)(void) = called;
	int *volatile nowhere = NULL;

	sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO },
		  NULL);
	page = mmap(NULL, sizeof(*page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	*page = 1;
	if (!sigsetjmp(escape, 1))
		*nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */

	signal(SIGALRM, on_tick);
	for (int tick = 0; tick < TICKS; tick++) {
		setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 50 }, NULL);
		while (ticks == tick)
			call();
	}
	printf("called %u\non_tick %d\n", calls, ticks);
	return 0;
}
