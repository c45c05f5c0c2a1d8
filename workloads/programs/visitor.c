// SPDX-License-Identifier: GPL-2.0-only
/* The libraries of libraries.c. EDITION gives each its own branches. */
#ifndef EDITION
#define EDITION 1
#endif

int visit(int rounds);

int visit(int rounds)
{
	volatile int sum = 0;

	for (int i = 0; i < rounds; i++)
		for (int j = 0; j < EDITION * EDITION; j++)
			sum += i % 3 ? j : -1;
	return sum;
}
