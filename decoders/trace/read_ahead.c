// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/read_ahead.h"

#include "src/base/each.h"

/* How many batches of a queue may wait, and the items in one batch of each queue together. */
#define DEPTH 8
#define ITEMS_OF_ALL 4096
#define LEAST_ITEMS 128

struct batch {
	struct trace_item *items;
	size_t count, room;
	uint64_t bytes_done;
};

struct worker {
	GThread *thread;
	GMutex lock;
	GCond has_work, has_batch;
	GQueue hungry; /* the proxies that it is to read for; the first is the most urgent */
	size_t batch_items;
	bool stopping;
};

struct proxy {
	struct aux_queue queue;
	struct aux_queue *source;
	struct worker *worker; /* shared, and counted */
	struct batch ring[DEPTH];
	/* The rest is under the worker's lock. */
	unsigned int made, used; /* batches */
	bool is_hungry, source_ended;
};

/* The batch and the source exchange their arrays, so that nothing is copied. */
static void read_batch(struct aux_queue *source, struct batch *batch, size_t items)
{
	struct batch spent = *batch;

	while (!source->ended && source->queued < items)
		source->ended = !source->advance(source);
	*batch = (struct batch){ source->items, source->queued, source->room, source->bytes_done };
	source->items = spent.items;
	source->room = spent.room;
	source->queued = 0;
}

static void *work(void *data)
{
	struct worker *worker = data;

	g_mutex_lock(&worker->lock);
	while (!worker->stopping) {
		struct proxy *proxy = g_queue_pop_head(&worker->hungry);

		if (!proxy) {
			g_cond_wait(&worker->has_work, &worker->lock);
			continue;
		}
		g_mutex_unlock(&worker->lock);
		read_batch(proxy->source, &proxy->ring[proxy->made % DEPTH], worker->batch_items);
		g_mutex_lock(&worker->lock);
		proxy->source_ended = proxy->source->ended;
		proxy->is_hungry = ++proxy->made - proxy->used < DEPTH && !proxy->source_ended;
		if (proxy->is_hungry)
			g_queue_push_tail(&worker->hungry, proxy);
		g_cond_signal(&worker->has_batch);
	}
	g_mutex_unlock(&worker->lock);
	return NULL;
}

/* NULL at the end of the trace. */
static const struct batch *await_batch(struct proxy *proxy)
{
	struct worker *worker = proxy->worker;
	g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&worker->lock);

	if (proxy->made == proxy->used && g_queue_remove(&worker->hungry, proxy))
		g_queue_push_head(&worker->hungry, proxy);
	while (proxy->made == proxy->used && !proxy->source_ended)
		g_cond_wait(&worker->has_batch, &worker->lock);
	return proxy->made == proxy->used ? NULL : &proxy->ring[proxy->used % DEPTH];
}

/* The worker is woken only once it has several batches to make. */
static void release_batch(struct proxy *proxy)
{
	struct worker *worker = proxy->worker;
	g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&worker->lock);

	if (proxy->made - ++proxy->used > DEPTH / 2 || proxy->is_hungry || proxy->source_ended)
		return;
	proxy->is_hungry = true;
	g_queue_push_tail(&worker->hungry, proxy);
	g_cond_signal(&worker->has_work);
}

static bool advance(struct aux_queue *queue)
{
	struct proxy *proxy = (struct proxy *)queue;
	const struct batch *batch = await_batch(proxy);

	if (!batch) {
		queue->error = g_steal_pointer(&proxy->source->error);
		return false;
	}
	if (batch->count)
		memcpy(aux_queue_reserve(queue, batch->count), batch->items,
		       batch->count * sizeof(*batch->items));
	queue->queued += batch->count;
	queue->bytes_done = batch->bytes_done;
	release_batch(proxy);
	return true;
}

static void stop(struct worker *worker)
{
	g_mutex_lock(&worker->lock);
	worker->stopping = true;
	g_cond_signal(&worker->has_work);
	g_mutex_unlock(&worker->lock);
	g_clear_pointer(&worker->thread, g_thread_join);
}

static void clear_worker(void *data)
{
	struct worker *worker = data;

	g_queue_clear(&worker->hungry);
	g_cond_clear(&worker->has_work);
	g_cond_clear(&worker->has_batch);
	g_mutex_clear(&worker->lock);
}

static void clear(struct aux_queue *queue)
{
	struct proxy *proxy = (struct proxy *)queue;

	stop(proxy->worker);
	g_rc_box_release_full(proxy->worker, clear_worker);
	table_for_each(batch, proxy->ring)
		g_free(batch->items);
	aux_queue_free(proxy->source);
}

static struct proxy *proxy_new(struct aux_queue *source, struct worker *worker)
{
	struct proxy *proxy = g_new(struct proxy, 1);

	*proxy = (struct proxy){ aux_queue_like(source), source, g_rc_box_acquire(worker),
				 .is_hungry = true };
	proxy->queue.advance = advance;
	proxy->queue.clear = clear;
	g_queue_push_tail(&worker->hungry, proxy);
	return proxy;
}

void read_ahead(GPtrArray *queues)
{
	struct worker *worker = g_rc_box_new0(struct worker);

	g_mutex_init(&worker->lock);
	g_cond_init(&worker->has_work);
	g_cond_init(&worker->has_batch);
	/* Where no thread can be had, the queues stay as they are. */
	g_mutex_lock(&worker->lock);
	worker->thread = queues->len ? g_thread_try_new("decoder", work, worker, NULL) : NULL;
	for (guint i = 0; worker->thread && i < queues->len; i++)
		queues->pdata[i] = proxy_new(queues->pdata[i], worker);
	worker->batch_items = MAX(LEAST_ITEMS, ITEMS_OF_ALL / MAX(queues->len, 1));
	g_mutex_unlock(&worker->lock);
	g_rc_box_release_full(worker, clear_worker);
}
