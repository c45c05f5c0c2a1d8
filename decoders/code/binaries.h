/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/file/sideband.h"

/* Finds the files that a recording's code came from, on this machine. Any thread may ask. */

struct binary {
	GBytes *bytes; /* NULL if it is missing */
	char *path;    /* where it was found; NULL for our own vDSO */
	bool skipped;  /* it counts as missing here, though perf may read it */
	char *lack;    /* what to say of code that it lacks: its name, its build id, and why */
};

/* @symfs, if not NULL, stands for the root, and its .debug for the user's build-id cache. */
struct binaries *binaries_new(const struct perf_data *data, const char *symfs);
void binaries_free(struct binaries *binaries);

/* The folder of the build-id cache. */
char *binaries_cache(const char *symfs);

/* A file with another build id than the recorded one counts as missing. */
const struct binary *binaries_find(struct binaries *binaries, const struct region *region);

/* The file with the symbols that were stripped from @binary, which must have bytes; or NULL. */
GBytes *binaries_find_debug_file(const struct binaries *binaries, const struct binary *binary);
