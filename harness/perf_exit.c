// SPDX-License-Identifier: GPL-2.0-only
#include "harness/perf_exit.h"

#include <errno.h>
#include <string.h>

#include "harness/event_probe.h"
#include "harness/resources.h"
#include "harness/sanitizer.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/memory.h"

#define LAST_WORDS_BYTES 400

#define DISK "disk space", "make room in the temporary folder, or set TMPDIR"
#define TASKS "processes", "raise `ulimit -u`, or the container's limit"
#define ADDRESS_SPACE "address space", "raise `ulimit -v` and `ulimit -d`"

/*
 * In the words of libc, of perf, or of a shell around it. A perf that uses up its own descriptors
 * is at fault, since a run starts only with enough of them.
 */
static const struct resource_error {
	const char *words, *what, *remedy;
	bool (*is_possible)(void); /* NULL: always */
} resource_errors[] = {
	{ "No space left on device", DISK },
	{ "Disk quota exceeded", DISK },
	{ "Too many open files in system", "open files", "raise fs.file-max" },
	{ "Resource temporarily unavailable", TASKS, resources_lack_tasks },
	{ "Cannot fork", TASKS, resources_lack_tasks },
	{ "Cannot allocate memory", ADDRESS_SPACE, resources_limit_address_space },
	{ "failed to map segment", ADDRESS_SPACE, resources_limit_address_space },
	{ "Permission error mapping pages", "locked memory",
	  "raise `ulimit -l`, or end this user's other recordings", rings_share_mlock_limit },
};

char *perf_last_words(const struct child *child)
{
	const GString *err = child->err;
	g_autofree char *finding = child->end == CHILD_FLAGGED ? sanitizer_finding(child) : NULL;
	const char *usage = strstr(err->str, "\n Usage: perf ");
	g_autofree char *complaint = usage ? g_strndup(err->str, (gsize)(usage - err->str)) : NULL;
	const char *words = finding ?:
				    complaint && *complaint ?
				    complaint :
				    err->str + err->len - MIN(err->len, LAST_WORDS_BYTES);

	return g_strstrip(g_strdelimit(g_strndup(words, LAST_WORDS_BYTES), "\n\t", ' '));
}

bool perf_had_resources(const struct child *child, GError **error)
{
	g_autofree char *words = NULL;

	if (child->end == CHILD_OUT_OF_MEMORY)
		return set_error(
			error,
			"perf ran out of memory: it took over %zu MiB, which is all that can be spared; give the machine or the container more",
			memory_for_children() >> 20);
	/* A crash or a hang is perf's own. So is ENOSPC for too many breakpoints. */
	if (child->end != CHILD_EXITED || !child->status ||
	    strstr(child->err->str, "returned with " G_STRINGIFY(ENOSPC)))
		return true;
	table_for_each(known, resource_errors) {
		if (!strstr(child->err->str, known->words) ||
		    (known->is_possible && !known->is_possible()))
			continue;
		words = perf_last_words(child);
		return set_error(error, "perf ran out of %s: %s. It said: %s", known->what,
				 known->remedy, words);
	}
	return true;
}
