// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/feed_reader.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "src/base/error.h"

/* A thread's death wakes nobody. */
#define PATIENCE_US 5000

struct feed_reader *feed_reader_new(GError **error)
{
	int fd = memfd_create("perfvet-feed", MFD_CLOEXEC);
	struct feed *feed =
		fd < 0 || ftruncate(fd, sizeof(*feed)) ?
			MAP_FAILED :
			mmap(NULL, sizeof(*feed), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct feed_reader *reader;

	if (feed == MAP_FAILED) {
		set_errno_error(error, "the memory that is shared with qemu");
		close(fd);
		return NULL;
	}
	feed->reader = getpid();
	sem_init(&feed->full, true, 0);
	reader = g_new0(struct feed_reader, 1);
	reader->feed = feed;
	reader->fd = fd;
	reader->path = g_strdup_printf("/proc/%d/fd/%d", feed->reader, fd);
	return reader;
}

void feed_reader_free(struct feed_reader *reader)
{
	reader->feed->closed = true;
	munmap(reader->feed, sizeof(*reader->feed));
	close(reader->fd);
	g_free(reader->path);
	g_free(reader);
}

/* The program can write anywhere in the feed, so no length in it is trusted. */
static void copy_chunk(struct feed_chunk *copy, const struct feed_chunk *chunk)
{
	memcpy(copy, chunk, offsetof(struct feed_chunk, event.path));
	copy->count = MIN(copy->count, FEED_CHUNK_BLOCKS);
	g_snprintf(copy->event.path, PATH_MAX, "%.*s", PATH_MAX - 1, chunk->event.path);
	memcpy(copy->blocks, chunk->blocks, copy->count * sizeof(*copy->blocks));
}

/* A thread that dies just after handing over has not emptied its chunk, so the reader does. */
static void take_chunk(struct feed_reader *reader, unsigned int index)
{
	struct feed_slot *slot = &reader->feed->slots[index];

	copy_chunk(&reader->chunk, &slot->chunk);
	slot->chunk.count = 0;
	reader->feed->states[index] = SLOT_FILLING;
	sem_post(&slot->taken);
	reader->turn = index + 1;
}

static bool take_remains(struct feed_reader *reader, unsigned int index)
{
	struct feed_slot *slot = &reader->feed->slots[index];

	if (reader->feed->states[index] < SLOT_FILLING ||
	    pthread_mutex_trylock(&slot->alive) != EOWNERDEAD)
		return false;
	pthread_mutex_consistent(&slot->alive);
	pthread_mutex_unlock(&slot->alive);
	copy_chunk(&reader->chunk, &slot->chunk);
	reader->chunk.event.kind = FEED_END;
	reader->feed->states[index] = SLOT_FREE;
	return true;
}

/* Slots take turns, so that no thread starves. Returns FEED_SLOTS if none is full. */
static unsigned int find_full(struct feed_reader *reader)
{
	const struct feed *feed = reader->feed;

	while (reader->used < FEED_SLOTS && feed->states[reader->used] != SLOT_FREE)
		reader->used++;
	for (unsigned int i = 0; i < reader->used; i++)
		if (feed->states[(reader->turn + i) % reader->used] == SLOT_FULL)
			return (reader->turn + i) % reader->used;
	return FEED_SLOTS;
}

/* A chunk may follow from a death, as after a wait or an exec, so the dead come first. */
static bool take_any(struct feed_reader *reader)
{
	unsigned int full = find_full(reader);

	for (unsigned int i = reader->used; i--;)
		if (take_remains(reader, i))
			return true;
	if (full == FEED_SLOTS || reader->draining)
		return false;
	take_chunk(reader, full);
	return true;
}

const struct feed_chunk *feed_reader_next(struct feed_reader *reader)
{
	gint64 end = g_get_monotonic_time() + PATIENCE_US;
	const struct timespec deadline = { end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000 };

	while (!take_any(reader))
		if (sem_clockwait(&reader->feed->full, CLOCK_MONOTONIC, &deadline))
			return NULL;
	return &reader->chunk;
}
