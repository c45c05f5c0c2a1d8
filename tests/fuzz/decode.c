// SPDX-License-Identifier: GPL-2.0-only
/* The readers of a trace's side band, and the queues up to their first few thousand items. */
#include "decoders/trace/trace_file.h"
#include "harness/protocol.h"
#include "src/base/each.h"
#include "tests/fuzz/fuzz.h"

#define MAX_ITEMS 3000

/* OpenCSD, the only C++ here, keeps a few bytes of each decode tree. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
	return "leak:operator new";
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(TraceFile) file =
		trace_file_open(fuzz_file(bytes, size), (struct code_paths){ 0 }, NULL);
	const struct protocol *protocol = file ? protocol_of_file(file->aux, NULL) : NULL;
	const struct trace_item *item;
	unsigned int count = 0;

	/* CoreSight's queues are only set up: see harness/standalone/crash_guard.h. */
	if (!protocol || !trace_file_rewind(file, protocol->reader, true, NULL) ||
	    protocol->perf_uses_opencsd)
		return 0;
	ptr_array_for_each(struct aux_queue, queue, file->queues)
		for (; count++ < MAX_ITEMS && (item = aux_queue_peek(queue).item);
		     aux_queue_pop(queue))
			g_assert_true(item->kind != ITEM_GAP || *item->text);
	return 0;
}
