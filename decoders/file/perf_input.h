/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "src/model/perf_format.h"

/* Whether a perf.data may begin with @word, in either format and either byte order. */
static inline bool perf_is_magic(uint64_t word)
{
	return word == PERF_FILE_MAGIC || word == GUINT64_SWAP_LE_BE(PERF_FILE_MAGIC) ||
	       word == PERF_FILE_MAGIC_V1;
}

/*
 * Maps the file at @path, or standard input for "-". What cannot be mapped, such as a pipe, is
 * first copied to a nameless file in TMPDIR: only its first bytes, if those are not perf's magic.
 */
GBytes *perf_input_map(const char *path, GError **error);
