/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>

#include "src/sim/feed.h"

/* perfvet's end of the feed. */
struct feed_reader {
	struct feed *feed;
	int fd;
	char *path;	   /* by which the plugin opens it */
	unsigned int turn; /* the slot that is looked at first */
	unsigned int used; /* no slot from here on has had a thread */
	bool draining;	   /* set it to get only what the dead have left */
	struct feed_chunk chunk;
};

/* The caller fills in the feed's setup. */
struct feed_reader *feed_reader_new(GError **error);

/* Threads that are still alive run on untraced. */
void feed_reader_free(struct feed_reader *reader);

/* The next chunk, valid until the next call; NULL if none has come for a few milliseconds. */
const struct feed_chunk *feed_reader_next(struct feed_reader *reader);

typedef struct feed_reader FeedReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FeedReader, feed_reader_free)
