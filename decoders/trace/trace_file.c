// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/trace_file.h"

#include "decoders/trace/read_ahead.h"
#include "decoders/trace/read_in_parts.h"
#include "src/base/each.h"
#include "src/base/error.h"

/* Less trace than this is decoded in a few milliseconds. */
#define READ_AHEAD_BYTES (16 << 10)

/* Each queue that is read in parts holds the items of a few of them. */
#define PART_BYTES (8 << 10)
#define MAX_QUEUES_IN_PARTS 16

struct trace_file *trace_file_open(const char *path, struct code_paths paths, GError **error)
{
	g_autoptr(TraceFile) file = g_new0(struct trace_file, 1);

	file->queues = g_ptr_array_new_with_free_func((GDestroyNotify)aux_queue_free);
	if (paths.symfs && !g_file_test(paths.symfs, G_FILE_TEST_IS_DIR)) {
		set_error(error, "--symfs %s: no such folder", paths.symfs);
		return NULL;
	}
	if (!(file->aux = aux_new(perf_data_salvage(path, error), error)) ||
	    !(file->sideband = sideband_read(file->aux->data, error)))
		return NULL;
	file->input = (struct trace_input){
		file->aux, file->sideband, binaries_new(file->aux->data, paths.symfs),
		kernel_code_open(file->aux->data, file->sideband, paths.vmlinux, error)
	};
	if (!file->input.kernel ||
	    (aux_trace_info(file->aux).in_samples && !aux_take_samples(file->aux, error)))
		return NULL;
	array_for_each(const struct aux_chunk, chunk, file->aux->chunks)
		file->bytes += chunk->bytes.left;
	return g_steal_pointer(&file);
}

void trace_file_free(struct trace_file *file)
{
	g_ptr_array_unref(file->queues);
	g_clear_pointer(&file->input.binaries, binaries_free);
	g_clear_pointer(&file->input.kernel, kernel_code_free);
	g_clear_pointer(&file->sideband, sideband_free);
	g_clear_pointer(&file->aux, aux_free);
	g_free(file);
}

static bool is_within_limits(const struct trace_file *file, GError **error)
{
	array_for_each(const struct aux_chunk, chunk, file->aux->chunks)
		if (chunk->idx >= TRACE_MAX_QUEUES)
			return set_error(error, "has more than %d trace buffers", TRACE_MAX_QUEUES);
	return true;
}

bool trace_file_rewind(struct trace_file *file, const struct trace_reader *reader,
		       uint32_t instructions, GError **error)
{
	g_ptr_array_set_size(file->queues, 0);
	file->input.instructions = instructions;
	if (is_within_limits(file, error) && reader->open(&file->input, file->queues, error))
		return true;
	g_prefix_error(error, "%s: ", file->aux->data->path);
	return false;
}

void trace_file_read_ahead(struct trace_file *file)
{
	const struct aux_queue *first = file->queues->len ? file->queues->pdata[0] : NULL;

	if (!first || file->bytes < READ_AHEAD_BYTES)
		return;
	if (first->cut && file->queues->len <= MAX_QUEUES_IN_PARTS)
		read_in_parts(file->queues, PART_BYTES);
	else
		read_ahead(file->queues);
}

unsigned int trace_file_percent(const struct trace_file *file)
{
	uint64_t done = 0;

	ptr_array_for_each(const struct aux_queue, queue, file->queues)
		done += queue->bytes_done;
	return (unsigned int)MIN(100 * done / (file->bytes + 1), 100);
}

bool trace_file_finish(const struct trace_file *file, GError **error)
{
	ptr_array_for_each(const struct aux_queue, queue, file->queues)
		if (queue->error)
			return set_error(error, "%s: %s", file->aux->data->path,
					 queue->error->message);
	return true;
}
