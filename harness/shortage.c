// SPDX-License-Identifier: GPL-2.0-only
#include "harness/shortage.h"

#include <string.h>

#include "harness/needs/kernel.h"
#include "harness/perf.h"
#include "src/base/each.h"
#include "src/base/error.h"

#define DISK "disk space", "make room in the temporary folder, or set TMPDIR"
#define FILES "open files", "raise `ulimit -n`"
#define TASKS "processes", "raise `ulimit -u`, or the container's limit"

/* In the words of libc, of perf, or of a shell around it. */
static const struct shortage {
	const char *words, *what, *remedy;
	bool (*is_possible)(void); /* NULL: always */
} shortages[] = {
	{ "No space left on device", DISK },
	{ "Disk quota exceeded", DISK },
	{ "Too many open files", FILES },
	{ "Too many events are opened", FILES },
	{ "Resource temporarily unavailable", TASKS },
	{ "Cannot fork", TASKS },
	{ "Permission error mapping pages", "locked memory",
	  "raise `ulimit -l`, or end this user's other recordings", rings_are_scarce },
};

bool shortage_ruled_out(const struct child *child, GError **error)
{
	g_autofree char *words = NULL;

	if (child_succeeded(child))
		return true;
	table_for_each(shortage, shortages) {
		if (!strstr(child->err->str, shortage->words) ||
		    (shortage->is_possible && !shortage->is_possible()))
			continue;
		words = perf_last_words(child);
		return set_error(error, "perf ran out of %s: %s. It said: %s", shortage->what,
				 shortage->remedy, words);
	}
	return true;
}
