/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Reads lines from a file or a pipe in constant memory, with an eye on the clock. */
struct line_reader;

/* Takes over @fd. Reading fails after @seconds, if that is not 0, or once @cancel_fd is readable.
 */
struct line_reader *line_reader_new(int fd, double seconds, int cancel_fd);
void line_reader_free(struct line_reader *reader);

/* Sets @line, valid until the next call and without its newline, or to NULL at the end. */
bool line_reader_next(struct line_reader *reader, char **line, GError **error);

/* Whether it has failed because its time is up. */
bool line_reader_is_late(const struct line_reader *reader);
