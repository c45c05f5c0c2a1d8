// SPDX-License-Identifier: GPL-2.0-only
/*
 * The calls, stores and sleeps of the live workload "rounds", without its account. It has no C
 * library, so it is small enough to go with a bug report.
 */
#include <asm/unistd.h>

#define LANDMARK __attribute__((noinline, weak))

void called(void);
void store(void);
void begin(void);

extern volatile unsigned long stored;
volatile unsigned long stored = 2; /* so it does not share its address with __bss_start */

static void system_call(long number, const void *argument)
{
#ifdef __x86_64__
	__asm__ volatile("syscall" : "+a"(number) : "D"(argument), "S"(0) : "rcx", "r11", "memory");
#else
	__asm__ volatile("mov x8, %0; mov x0, %1; mov x1, xzr; svc 0"
			 :
			 : "r"(number), "r"(argument)
			 : "x0", "x1", "x8", "memory");
#endif
}

LANDMARK void called(void)
{
	__asm__ volatile("");
}

LANDMARK void store(void)
{
	stored = 1;
}

void begin(void)
{
	static const long pause[] = { 0, 200000 };

	for (int round = 1; round <= 30; round++) {
		called();
		store();
		store();
		if (round % 10 == 0)
			system_call(__NR_nanosleep, pause);
	}
	system_call(__NR_exit, 0);
}
