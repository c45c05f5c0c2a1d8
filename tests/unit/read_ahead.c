// SPDX-License-Identifier: GPL-2.0-only
/* Queues that another thread decodes give the same items, in whatever order they are read. */
#include "decoders/trace/read_ahead.h"

#include "src/base/error.h"
#include "tests/test.h"

#define QUEUES 3
#define ITEMS 40000

/* Its items are numbered, and then it fails. */
static bool count_up(struct aux_queue *queue)
{
	if (queue->bytes_done == ITEMS)
		return set_error(&queue->error, "queue %u is spent", queue->index);
	aux_queue_add(queue, (struct trace_item){ ITEM_BRANCH, .ip = queue->bytes_done++ });
	return true;
}

static void keep_nothing(struct aux_queue *queue)
{
}

static GPtrArray *queues_new(void)
{
	GPtrArray *queues = g_ptr_array_new_with_free_func((GDestroyNotify)aux_queue_free);

	for (uint32_t i = 0; i < QUEUES; i++) {
		struct aux_queue queue = {
			.index = i, .advance = count_up, .clear = keep_nothing, .lookahead = 100
		};

		g_ptr_array_add(queues, g_memdup2(&queue, sizeof(queue)));
	}
	read_ahead(queues);
	return queues;
}

static void take(struct aux_queue *queue, uint64_t number)
{
	struct item_span span = aux_queue_peek(queue);

	assert_true(span.item && span.item->ip == number && span.item->queue == queue->index);
	assert_true((uint64_t)(span.end - span.item) >= MIN(100, ITEMS - number));
	aux_queue_pop(queue);
}

static void every_item_comes_once_and_then_the_error(void **state)
{
	g_autoptr(GPtrArray) queues = queues_new();

	for (uint64_t i = 0; i < ITEMS; i++)
		take(queues->pdata[2], i);
	for (uint64_t i = 0; i < 2UL * ITEMS; i++)
		take(queues->pdata[i % 2], i / 2);
	for (guint i = 0; i < QUEUES; i++) {
		struct aux_queue *queue = queues->pdata[i];

		assert_null(aux_queue_peek(queue).item);
		assert_int_equal(queue->bytes_done, ITEMS);
		assert_contains(queue->error->message, "is spent");
	}
}

static void it_stays_near_and_can_be_stopped(void **state)
{
	g_autoptr(GPtrArray) queues = queues_new();
	struct aux_queue *queue = queues->pdata[1];

	take(queue, 0);
	assert_in_range(queue->bytes_done, 1, ITEMS / 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_item_comes_once_and_then_the_error),
		cmocka_unit_test(it_stays_near_and_can_be_stopped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
