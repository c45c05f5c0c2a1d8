/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdint.h>

/* Bytes of code, and where a process has them. */
struct code {
	uint64_t start, size;
	const uint8_t *bytes;
	const char *path; /* of their file, or NULL */
	uint64_t offset;  /* in it */
};

/* The part of @code from the address @low up to before @high, which must overlap it. */
static inline struct code code_clip(struct code code, uint64_t low, uint64_t high)
{
	uint64_t skipped = low > code.start ? low - code.start : 0;

	if (high - code.start < code.size)
		code.size = high - code.start;
	return (struct code){ code.start + skipped, code.size - skipped, code.bytes + skipped,
			      code.path, code.offset + skipped };
}
