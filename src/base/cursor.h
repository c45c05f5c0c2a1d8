/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Reads bytes that cannot be trusted. Past the end it gives zeros, and remembers that it did. */
struct cursor {
	const uint8_t *at;
	size_t left;
	bool overrun;
	bool swapped; /* its numbers have the other byte order */
};

/* The next @size bytes, as a cursor of their own. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t size)
{
	struct cursor part = { cursor->at, size, cursor->overrun, cursor->swapped };

	if (size > cursor->left) {
		*cursor = (struct cursor){ .overrun = true };
		return *cursor;
	}
	if (size)
		cursor->at += size;
	cursor->left -= size;
	return part;
}

static inline void cursor_read(struct cursor *cursor, void *into, size_t size)
{
	struct cursor part = cursor_take(cursor, size);

	if (part.left)
		memcpy(into, part.at, size);
	else
		memset(into, 0, size);
}

/*
 * Reads a struct of numbers. @widths has a digit for the bytes of each, and the last digit stands
 * for all that remain.
 */
static inline void cursor_read_numbers(struct cursor *cursor, void *into, size_t size,
				       const char *widths)
{
	uint8_t *bytes = into;

	cursor_read(cursor, into, size);
	for (size_t at = 0; cursor->swapped; widths += !!widths[1]) {
		size_t width = (size_t)(*widths - '0');

		if (at + width > size)
			return;
		for (size_t low = at, high = at + width - 1; low < high; low++, high--) {
			uint8_t kept = bytes[low];

			bytes[low] = bytes[high];
			bytes[high] = kept;
		}
		at += width;
	}
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	uint16_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap16(value) : value;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap64(value) : value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap32(value) : value;
}

/* The @size bytes at @offset. */
static inline struct cursor cursor_slice(struct cursor whole, uint64_t offset, uint64_t size)
{
	cursor_take(&whole, offset);
	return cursor_take(&whole, size);
}
