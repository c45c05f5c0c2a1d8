// SPDX-License-Identifier: GPL-2.0-only
#include "tests/seeds.h"

#include <unistd.h>

/* If one seed takes this long, SIGALRM ends the program. */
#define WATCHDOG_SECONDS 120

void assert_for_seeds(unsigned int count, property *holds, const void *data)
{
	guint32 seed = (guint32)g_ascii_strtoull(g_getenv("PERFVET_SEED") ?: "1", NULL, 10);

	for (; count; count--, seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autofree char *why = NULL;

		alarm(WATCHDOG_SECONDS);
		why = holds(random, data);
		alarm(0);
		if (why)
			fail_msg("with PERFVET_SEED=%u: %s", seed, why);
	}
}

unsigned int draw(GRand *random, unsigned int low, unsigned int high)
{
	return low + g_rand_int(random) % (high - low + 1);
}
