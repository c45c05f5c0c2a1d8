// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/read_in_parts.h"

/* More would only wait for the thread that takes the items. */
#define MAX_THREADS 4
#define PARTS_PER_THREAD 2

/* A worker stops at so many items, and the rest of its part waits until they are taken. */
#define MAX_ITEMS (1 << 17)

struct part {
	struct aux_queue *queue;
	GAsyncQueue *done; /* gets the part from its worker */
};

struct joiner {
	struct aux_queue queue;
	struct aux_queue *source;
	GThreadPool **pool; /* shared, and counted */
	GQueue parts;
	size_t bytes, depth; /* of a part, and how many are begun ahead */
	uint64_t ratio;
};

static void work(void *data, void *unused)
{
	struct part *part = data;
	struct aux_queue *queue = part->queue;

	while (!queue->ended && queue->queued < MAX_ITEMS)
		queue->ended = !queue->advance(queue);
	g_async_queue_push(part->done, part);
}

/* The first gets the room for items that a @spent part has had, if there is one. */
static void begin_parts(struct joiner *joiner, struct aux_queue *spent)
{
	struct aux_queue *queue;

	while (joiner->parts.length < joiner->depth &&
	       (queue = joiner->source->cut(joiner->source, joiner->bytes))) {
		struct part *part = g_new(struct part, 1);

		if (spent && spent->items) {
			queue->items = g_steal_pointer(&spent->items);
			queue->room = spent->room;
		}
		*part = (struct part){ queue, g_async_queue_new() };
		g_queue_push_tail(&joiner->parts, part);
		g_thread_pool_push(*joiner->pool, part, NULL);
	}
}

static void part_free(struct part *part)
{
	g_async_queue_unref(part->done);
	aux_queue_free(part->queue);
	g_free(part);
}

static void take_items(struct joiner *joiner, struct part *part)
{
	struct aux_queue *queue = &joiner->queue;

	aux_queue_reserve(queue, part->queue->queued);
	for (size_t i = 0; i < part->queue->queued; i++) {
		const struct trace_item *item = &part->queue->items[i];

		/* Each part starts with the ratio, changed or not. */
		if (item->kind == ITEM_RATIO && item->ratio == joiner->ratio)
			continue;
		if (item->kind == ITEM_RATIO)
			joiner->ratio = item->ratio;
		queue->time = MAX(queue->time, item->time);
		queue->items[queue->queued] = *item;
		queue->items[queue->queued++].time = queue->time;
	}
	queue->bytes_done = part->queue->bytes_done;
	part->queue->queued = 0;
}

static bool advance(struct aux_queue *queue)
{
	struct joiner *joiner = (struct joiner *)queue;
	struct part *part = g_queue_peek_head(&joiner->parts);

	if (!part) {
		queue->error = g_steal_pointer(&joiner->source->error);
		return false;
	}
	g_async_queue_pop(part->done);
	take_items(joiner, part);
	if (part->queue->error)
		queue->error = g_steal_pointer(&part->queue->error);
	if (part->queue->ended) {
		g_queue_pop_head(&joiner->parts);
		begin_parts(joiner, part->queue);
		part_free(part);
	} else {
		g_thread_pool_push(*joiner->pool, part, NULL);
		g_thread_pool_move_to_front(*joiner->pool, part);
	}
	return !queue->error;
}

static void free_pool(void *pool)
{
	if (*(GThreadPool **)pool)
		g_thread_pool_free(*(GThreadPool **)pool, FALSE, TRUE);
}

static void clear(struct aux_queue *queue)
{
	struct joiner *joiner = (struct joiner *)queue;

	for (struct part *part; (part = g_queue_pop_head(&joiner->parts));)
		part_free(g_async_queue_pop(part->done));
	g_rc_box_release_full(joiner->pool, free_pool);
	aux_queue_free(joiner->source);
}

void read_in_parts(GPtrArray *queues, size_t bytes)
{
	guint threads = MIN(g_get_num_processors(), MAX_THREADS);
	GThreadPool **pool = g_rc_box_new(GThreadPool *);
	g_autoptr(GError) error = NULL;

	/* Where no threads can be had, the queues stay as they are. */
	*pool = g_thread_pool_new(work, NULL, (int)threads, TRUE, &error);
	for (guint i = 0; !error && i < queues->len; i++) {
		struct joiner *joiner = g_new(struct joiner, 1);

		*joiner = (struct joiner){ aux_queue_like(queues->pdata[i]), queues->pdata[i],
					   g_rc_box_acquire(pool), .bytes = bytes,
					   .depth = 1 + PARTS_PER_THREAD * threads / queues->len };
		joiner->queue.advance = advance;
		joiner->queue.clear = clear;
		queues->pdata[i] = joiner;
		begin_parts(joiner, NULL);
	}
	g_rc_box_release_full(pool, free_pool);
}
