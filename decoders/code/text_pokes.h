/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/code/code.h"
#include "decoders/file/perf_data.h"

/* The changes that the kernel has made to its own code, by a recording's TEXT_POKE records. */

struct text_pokes *text_pokes_read(struct perf_data *data, GError **error);
void text_pokes_free(struct text_pokes *pokes);

/* How many there have been by @time. Lowers @until to when the next one comes. */
unsigned int text_pokes_count(const struct text_pokes *pokes, uint64_t time, uint64_t *until);

/*
 * The code around @ip at @time. @image is the unchanged code that holds @ip, and may be empty, as
 * for a trampoline that only pokes tell of. The bytes last as long as @pokes, and never change.
 */
struct code text_pokes_apply(struct text_pokes *pokes, struct code image, uint64_t ip,
			     uint64_t time);
