// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/line_reader.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "src/base/error.h"

/* A longer line comes in pieces. */
#define CAPACITY (1 << 16)

struct line_reader {
	int fd, cancel_fd;
	double seconds;
	gint64 deadline;
	bool ended, late;
	size_t start, end;
	char bytes[CAPACITY + 1];
};

struct line_reader *line_reader_new(int fd, double seconds, int cancel_fd)
{
	struct line_reader *reader = g_new0(struct line_reader, 1);

	reader->fd = fd;
	reader->cancel_fd = cancel_fd;
	reader->seconds = seconds;
	reader->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
	return reader;
}

void line_reader_free(struct line_reader *reader)
{
	close(reader->fd);
	g_free(reader);
}

static bool refill(struct line_reader *reader, GError **error)
{
	struct pollfd fds[] = { { reader->fd, POLLIN, 0 }, { reader->cancel_fd, POLLIN, 0 } };
	gint64 left_ms = (reader->deadline - g_get_monotonic_time()) / 1000;
	bool limited = reader->seconds > 0;
	ssize_t size;

	reader->late = (limited && left_ms <= 0) ||
		       !poll(fds, G_N_ELEMENTS(fds), limited ? (int)left_ms : -1);
	if (reader->late)
		return set_error(error, "it is still running after %g seconds; see --timeout",
				 reader->seconds);
	if (fds[1].revents)
		return set_error(error, "interrupted");
	reader->end -= reader->start;
	memmove(reader->bytes, reader->bytes + reader->start, reader->end);
	reader->start = 0;
	size = read(reader->fd, reader->bytes + reader->end, CAPACITY - reader->end);
	if (size < 0)
		return set_errno_error(error, "reading its log");
	reader->end += (size_t)size;
	reader->ended = !size;
	return true;
}

bool line_reader_is_late(const struct line_reader *reader)
{
	return reader->late;
}

bool line_reader_next(struct line_reader *reader, char **line, GError **error)
{
	char *newline;

	while (!(newline = memchr(reader->bytes + reader->start, '\n',
				  reader->end - reader->start)) &&
	       !reader->ended && reader->end - reader->start < CAPACITY)
		if (!refill(reader, error))
			return false;
	*line = reader->start < reader->end ? reader->bytes + reader->start : NULL;
	reader->start = newline ? (size_t)(newline + 1 - reader->bytes) : reader->end;
	*(newline ?: reader->bytes + reader->end) = '\0';
	return true;
}
