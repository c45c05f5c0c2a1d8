// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/truth_log.h"

#include <inttypes.h>
#include <stdio.h>

#include "decoders/trace/trace_file.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"

/* @count instructions in a row; @ip and @flags are of the last. */
struct entry {
	uint64_t ip;
	uint32_t tid;
	uint16_t flags, count;
};

/* To CoreSight a system call is no branch, and only the address after it tells of a trace's end. */
static uint16_t comparable(uint64_t flags)
{
	return (uint16_t)(flags & FLAG_SYSCALL ? 0 :
						 flags & FLAGS_OF_KIND & ~(uint64_t)FLAG_TRACE_END);
}

bool truth_log_step(const struct step *step, void *data, GError **error)
{
	struct truth_log *log = data;
	FILE **file = &log->files[step->cpu];
	const struct entry entry = { step->insn.ip, step->tid, comparable(insn_flags(&step->insn)),
				     (uint16_t)(1 + step->insn.lead) };

	if (step->kind != STEP_INSN)
		return true;
	if (!*file && !(*file = folder_nameless_file(error)))
		return false;
	return fwrite_unlocked(&entry, sizeof(entry), 1, *file) ||
	       set_errno_error(error, "its truth");
}

void truth_log_clear(struct truth_log *log)
{
	table_for_each(file, log->files)
		if (*file)
			fclose(*file);
}

/* A place in one CPU's truth. @entry has the instructions that are yet to be matched. */
struct reading {
	FILE *file;
	struct entry entry;
};

static bool has_more(struct reading *truth)
{
	return truth->entry.count ||
	       (truth->file && fread_unlocked(&truth->entry, sizeof(truth->entry), 1, truth->file));
}

/* Ranges and entries both end at each branch, but are otherwise cut in different places. */
static bool match_range(struct reading *truth, const struct trace_item *range)
{
	struct entry *entry = &truth->entry;
	uint32_t left = range->count;

	while (has_more(truth) && entry->tid == range->tid) {
		if (left < entry->count) {
			entry->count -= (uint16_t)left;
			return range->ip < entry->ip && !comparable(range->flags);
		}
		left -= entry->count;
		entry->count = 0;
		if (!left)
			return entry->ip == range->ip && entry->flags == comparable(range->flags);
		if (entry->flags || entry->ip < range->start || entry->ip >= range->ip)
			return false;
	}
	return false;
}

static bool match_gap(struct reading *truth, const struct trace_item *gap)
{
	bool skipped = false;

	while (gap->cause == GAP_NO_CODE && !(gap->marks & ITEM_TO_NEXT_PSB) && has_more(truth) &&
	       truth->entry.ip / PAGE_BYTES == gap->addr / PAGE_BYTES) {
		truth->entry.count = 0;
		skipped = true;
	}
	return skipped;
}

static bool match_queue(struct reading *truth, struct aux_queue *queue, GError **error)
{
	for (const struct trace_item *item; (item = aux_queue_peek(queue).item);
	     aux_queue_pop(queue)) {
		if (item->kind == ITEM_RANGE && !match_range(truth, item))
			return set_error(error, "it has thread %u at %#" PRIx64, item->tid,
					 item->ip);
		if (item->kind == ITEM_GAP && !match_gap(truth, item))
			return set_error(error, "it has a gap at %#" PRIx64,
					 item->addr ?: item->ip);
	}
	return true;
}

static bool match_cpu(FILE *log, unsigned int cpu, const struct trace_file *file, GError **error)
{
	struct reading truth = { log };
	bool matches = true;

	if (log && fseek(log, 0, SEEK_SET))
		return set_errno_error(error, "its truth");
	ptr_array_for_each(struct aux_queue, queue, file->queues)
		matches = matches && (queue->cpu != cpu || match_queue(&truth, queue, error));
	if (matches && (!has_more(&truth) || set_error(error, "it has ended")))
		return true;
	g_prefix_error(error, "where CPU %u runs thread %u at %#" PRIx64 ", ", cpu, truth.entry.tid,
		       truth.entry.ip);
	return false;
}

bool truth_log_audit(struct truth_log *log, const struct protocol *protocol, const char *path,
		     const char *symfs, GError **error)
{
	g_autoptr(TraceFile) file = trace_file_open(path, (struct code_paths){ symfs }, error);

	if (!file || !trace_file_rewind(file, protocol->reader, 1, error))
		return false;
	for (unsigned int cpu = 0; cpu < MACHINE_MAX_CPUS; cpu++) {
		if (!match_cpu(log->files[cpu], cpu, file, error)) {
			g_prefix_error(error, "%s reads our trace wrongly, or we wrote it so: ",
				       protocol->reader->name);
			return false;
		}
	}
	return trace_file_finish(file, error);
}
