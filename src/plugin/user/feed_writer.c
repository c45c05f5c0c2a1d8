// SPDX-License-Identifier: GPL-2.0-only
#include "src/plugin/user/feed_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* In a library, the usual model would cost a call at each instruction. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

static struct feed *feed;
static uid_t user;
static THREAD_LOCAL struct feed_slot *slot;
static THREAD_LOCAL struct feed_block *block;

bool feed_writer_open(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);

	user = geteuid();
	feed = mmap(NULL, sizeof(*feed), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (feed == MAP_FAILED)
		fprintf(stderr, "perfvet's plugin cannot open %s\n", path);
	close(fd);
	return feed != MAP_FAILED;
}

/* After a change of user, a new program could not open the feed. */
bool feed_writer_is_heard(void)
{
	return !feed->closed && geteuid() == user;
}

const struct exec_setup *feed_writer_setup(void)
{
	return &feed->setup;
}

/* A daemon may outlive the reader, and then runs on untraced. */
static void await(sem_t *semaphore)
{
	while (!feed->closed) {
		if (!sem_timedwait(semaphore, &(struct timespec){ time(NULL) + 2 }))
			return;
		if (errno == ETIMEDOUT && kill(feed->reader, 0) && errno == ESRCH)
			feed->closed = true;
	}
}

static void hand_over(void)
{
	if (!feed->closed) {
		feed->states[slot - feed->slots] = SLOT_FULL;
		sem_post(&feed->full);
	}
	await(&slot->taken);
	slot->chunk.count = 0;
	slot->chunk.event.kind = FEED_NOTHING;
}

static struct feed_slot *claim_slot(void)
{
	/* Only the reader frees slots. */
	if (feed->closed)
		return g_new0(struct feed_slot, 1);
	for (size_t i = 0; i < FEED_SLOTS; i++)
		if (atomic_compare_exchange_strong(&feed->states[i], &(int){ SLOT_FREE },
						   SLOT_CLAIMED))
			return &feed->slots[i];
	feed->crowded = true;
	_exit(EXIT_FAILURE);
}

static void join(uint32_t parent)
{
	pthread_mutexattr_t robust;

	slot = claim_slot();
	pthread_mutexattr_init(&robust);
	pthread_mutexattr_setpshared(&robust, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&slot->alive, &robust);
	pthread_mutex_lock(&slot->alive);
	sem_init(&slot->taken, true, 0);
	sem_init(&slot->forked, true, 0);
	slot->chunk.pid = (uint32_t)getpid();
	slot->chunk.tid = (uint32_t)gettid();
	slot->chunk.parent = parent;
	slot->chunk.count = 0;
	slot->chunk.event.kind = FEED_NOTHING;
	hand_over();
}

void feed_begin_block(unsigned int cpu, void *data)
{
	if (!slot)
		join(0);
	else if (slot->chunk.count == FEED_CHUNK_BLOCKS)
		hand_over();
	block = &slot->chunk.blocks[slot->chunk.count];
	*block = *(const struct feed_block *)data;
	/* The thread may be killed at any point. */
	atomic_signal_fence(memory_order_release);
	slot->chunk.count++;
}

void feed_begin_insn(unsigned int cpu, void *data)
{
	block->begun++;
}

void feed_send(enum feed_event_kind kind, uint64_t address, uint64_t size, uint64_t offset,
	       const char *path)
{
	struct feed_event *event;

	if (!slot)
		join(0);
	event = &slot->chunk.event;
	event->kind = kind;
	event->address = address;
	event->size = size;
	event->offset = offset;
	g_strlcpy(event->path, path, sizeof(event->path));
	hand_over();
}

void feed_forked(bool is_child)
{
	struct feed_slot *parent = slot;

	if (!is_child) {
		await(&slot->forked);
		return;
	}
	join(parent->chunk.tid);
	sem_post(&parent->forked);
}
