/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdint.h>

/* A UTF-8 file without its byte-order mark. NULL if it cannot be read, is too large or is not text.
 */
char *text_read(const char *path, int max_bytes, GError **error);

/* The largest file that is read by lines. */
#define TEXT_MAX_BYTES (1 << 20)

/* The same as lines, without line ends and trailing blanks. */
GStrv text_read_lines(const char *path, GError **error);

/* Whether a line holds nothing but blanks or a '#' comment. */
gboolean text_is_blank(const char *line);

/* A copy of @text as one line of valid UTF-8, with control characters spelled out. */
char *text_printable(const char *text);

/* The words of @argv as a shell would need them, quoted only where they must be. */
char *text_shell_words(const char *const *argv);

/* A short digest, to tell whether two texts are the same. Interned. */
const char *text_digest(const void *bytes, size_t size);

/* Two hexadecimal digits for each byte. */
char *text_hex(const uint8_t *bytes, size_t size);

/* @text in lines of at most 76 columns. All but the first start with @indent blanks. */
char *text_wrap(const char *text, int indent);

/* The few @names that are most like @name, with commas between. */
char *text_nearest(const char *name, GPtrArray *names);
