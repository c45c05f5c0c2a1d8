// SPDX-License-Identifier: GPL-2.0-only
#include "harness/standalone/crosscheck.h"

#include <inttypes.h>

#include "decoders/output/raw_sample.h"
#include "harness/run/check_context.h"
#include "harness/standalone/gaps.h"
#include "harness/standalone/sample_bounds.h"
#include "reports/progress.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/comparer.h"

#define READS_PER_PROGRESS 256
#define ITEMS_AT_ONCE 32

/* So many items before a gap, the two decoders may have walked on by different amounts. */
#define EDGE_ITEMS 48

/* perf shows a ratio only when it next has a sample, so ratios have no fixed place among branches.
 */
enum {
	STREAM_FLOW,
	STREAM_RATIOS,
	STREAMS_PER_QUEUE
};

struct comparison {
	struct crosscheck *check;
	struct sampler sampler;
	struct comparer *comparer;
	GHashTable *by_key; /* the queues, by CPU or thread */
	GHashTable *gaps;
	uint64_t *gap_starts;	      /* for each queue that is in a gap: its position, plus 1 */
	struct sample_bounds *bounds; /* for each queue */
	struct bounds_rules bounds_rules;
	uint64_t items, items_with_thread, items_with_time;
	struct event got; /* is kept, since it takes long to clear */
	uint64_t reads, gap_bytes;
	bool reference_follows, perf_follows; /* either has shown that it has code */
	bool has_skipped_code;
	const struct defect *loses_code; /* that perf may have; or NULL */

	/* What the rules are to take next. */
	struct item_span span;
	size_t count;
};

/* Whether perf may count other instructions than the reference from @item on. */
static bool loses_count(const struct comparison *comparison, const struct trace_item *item)
{
	return item->kind == ITEM_GAP && (!comparison->check->protocol->perf_uses_opencsd ||
					  item->marks & ITEM_PERF_MAY_DECODE);
}

static bool nears_gap(const struct comparison *comparison)
{
	struct item_span span = comparison->span;

	for (size_t i = 0; i < comparison->count + EDGE_ITEMS && span.item + i < span.end; i++)
		if (loses_count(comparison, span.item + i))
			return true;
	return false;
}

/* Settles which fields of an expected event are demanded. */
static void demand(const struct comparison *comparison, struct event *event)
{
	if (event->kind == EVENT_BRANCH || event->kind == EVENT_INSTRUCTION)
		bounds_apply(&comparison->bounds[comparison->span.item->queue],
			     &comparison->bounds_rules, event);
	else
		event->known &= ~(uint64_t)FIELD_TID;
	if (event->kind == EVENT_INSTRUCTION) {
		event->known = (event->known & (FIELD_IP | FIELD_TID | FIELD_TIME)) | FIELD_PERIOD;
		event->optional = nears_gap(comparison);
	}
	if (event->kind == EVENT_PSB && comparison->sampler.info->overwritten)
		event->position = event->time;
}

/*
 * Only their times tell the PSBs of snapshots apart. Without times, a gap lasts to the end. So does
 * one at which the count of instructions is lost, among their samples.
 */
static void expect_items(void *data, void *state, struct quirks *quirks, GArray *events)
{
	struct comparison *comparison = data;
	struct sampler *sampler = &comparison->sampler;
	struct item_span span = comparison->span;

	sampler->quirks = quirks;
	sampler->events = events;
	for (; span.item < comparison->span.item + comparison->count; span.item++) {
		if (sampler->query->itrace.instructions && loses_count(comparison, span.item))
			events_add(events, &(struct event){ EVENT_GAP });
		else if (span.item->kind != ITEM_PSB || !sampler->info->overwritten ||
			 sampler->timed)
			sampler->rules->sample(sampler, state, span);
	}
	array_for_each(struct event, event, events)
		demand(comparison, event);
}

static void count_item(struct comparison *comparison, const struct aux_queue *queue,
		       const struct trace_item *item)
{
	struct crosscheck *check = comparison->check;
	uint64_t *gap_start = &comparison->gap_starts[queue->index];
	char *line;

	comparison->reference_follows |=
		item->kind == ITEM_RANGE || (item->kind == ITEM_BRANCH && item->size);
	if (*gap_start && (item->kind == ITEM_RANGE || item->kind == ITEM_PSB)) {
		comparison->gap_bytes += MAX(item->position, *gap_start) - *gap_start;
		*gap_start = 0;
	}
	if (item->kind != ITEM_GAP)
		return;
	if (!*gap_start && item->cause != GAP_OVERFLOW && item->cause != GAP_BETWEEN_SNAPSHOTS)
		*gap_start = item->position + 1;
	comparison->has_skipped_code |= !!(item->marks & ITEM_PERF_MAY_DECODE);
	check->decoder_failed |= item->cause == GAP_DECODER_FAILED;
	line = gaps_add(comparison->gaps, queue, item);
	if (line)
		g_ptr_array_add(item->cause == GAP_BAD_TRACE ? check->flaws : check->gaps, line);
}

/* Takes a few items from @queue that belong to one stream, and have the same bounds. */
static void take_items(struct comparison *comparison, struct aux_queue *queue,
		       struct item_span span)
{
	struct sample_bounds *bounds = &comparison->bounds[queue->index];
	bool ratio = span.item->kind == ITEM_RATIO;
	size_t count = 0;

	comparison->span = span;
	do {
		comparison->items_with_thread +=
			bounds_judge_thread(&comparison->bounds_rules, span.item);
		count_item(comparison, queue, span.item++);
		aux_queue_pop(queue);
	} while (++count < ITEMS_AT_ONCE && span.item < span.end &&
		 (span.item->kind == ITEM_RATIO) == ratio && !item_moves_bounds(span.item));
	comparison->count = count;
	bounds_follow(bounds, &comparison->bounds_rules, comparison->span, count);
	comparison->items += count;
	comparison->items_with_time += bounds->earliest || bounds->latest ? count : 0;
}

/* Reads on in the queue's trace, until an expected branch or PSB waits for perf's. */
static void catch_up(struct comparison *comparison, struct aux_queue *queue)
{
	const GPtrArray *queues = comparison->check->file->queues;
	unsigned int first = queue->index * STREAMS_PER_QUEUE;

	while (comparer_needs_expected(comparison->comparer, first + STREAM_FLOW)) {
		struct item_span span = aux_queue_peek(queue);

		if (!span.item && comparison->check->all_on_cpu_zero &&
		    queue->index + 1 < queues->len) {
			queue = queues->pdata[queue->index + 1];
			continue;
		}
		if (!span.item) {
			comparer_expect_end(comparison->comparer, first + STREAM_FLOW);
			comparer_expect_end(comparison->comparer, first + STREAM_RATIOS);
			return;
		}
		take_items(comparison, queue, span);
		comparer_expect(
			comparison->comparer,
			first + (span.item->kind == ITEM_RATIO ? STREAM_RATIOS : STREAM_FLOW),
			expect_items, comparison);
	}
}

static const struct event *event_of(struct comparison *comparison, const struct raw_sample *raw)
{
	static const struct {
		enum event_kind kind;
		uint64_t known;
	} kinds[] = {
		{ EVENT_BRANCH, FIELDS_FLOW | FIELD_TID | FIELD_TIME },
		{ EVENT_CBR, FIELD_RATIO },
		{ EVENT_PSB },
		{ EVENT_INSTRUCTION, FIELD_IP | FIELD_PERIOD | FIELD_TID | FIELD_TIME },
	};
	struct event *event = &comparison->got;

	event->kind = kinds[raw->kind - RAW_BRANCH].kind;
	event->known = kinds[raw->kind - RAW_BRANCH].known;
	event->flags = raw->flags & FLAGS_OF_KIND;
	event->tid = raw->tid;
	event->time = raw->time;
	event->ip = raw->ip;
	event->addr = event->ratio = event->period = raw->value;
	event->position = comparison->check->info->overwritten ? raw->time : raw->value;
	return event;
}

static struct aux_queue *queue_of(const struct comparison *comparison, const struct raw_sample *raw)
{
	const struct crosscheck *check = comparison->check;

	if (!check->info->per_cpu && check->file->queues->len == 1)
		return check->file->queues->pdata[0];
	return g_hash_table_lookup(comparison->by_key,
				   GUINT_TO_POINTER(check->info->per_cpu ? raw->cpu : raw->tid));
}

/* Takes @line, which tells of a difference that needs no comparer. */
static bool differ(struct crosscheck *check, char *line)
{
	check->difference = g_new0(char *, 2);
	*check->difference = line;
	return false;
}

/* Fails once further samples cannot change the result. */
static bool take_sample(struct comparison *comparison, const struct raw_sample *raw)
{
	struct crosscheck *check = comparison->check;
	struct aux_queue *queue = queue_of(comparison, raw);
	const struct event *event = event_of(comparison, raw);

	check->ratios += raw->kind == RAW_CBR;
	comparison->perf_follows |= raw->kind == RAW_BRANCH && !(raw->flags & FLAG_TRACE_BEGIN);
	if (!queue)
		return differ(
			check,
			g_strdup_printf(
				"perf has a sample of thread %d on CPU %d, which have no trace",
				(int)raw->tid, (int)raw->cpu));
	if ((event->kind == EVENT_BRANCH || event->kind == EVENT_INSTRUCTION) &&
	    !bounds_admit(&comparison->bounds[queue->index], &comparison->bounds_rules, raw->cpu,
			  event))
		return differ(check,
			      g_strdup_printf("perf has a sample of thread %d on CPU %d at %" PRIu64
					      " ns, when the switch records have another there",
					      (int)raw->tid, (int)raw->cpu, raw->time));
	catch_up(comparison, queue);
	if (comparison->has_skipped_code && raw->kind == RAW_BRANCH &&
	    trace_input_skips_code(queue->input, raw->tid, raw->ip ?: raw->value)) {
		check->unjudged++;
		return true;
	}
	comparer_add(comparison->comparer,
		     queue->index * STREAMS_PER_QUEUE +
			     (raw->kind == RAW_CBR ? STREAM_RATIOS : STREAM_FLOW),
		     event);
	catch_up(comparison, queue);
	return !comparer_has_failed(comparison->comparer) ||
	       (comparison->loses_code && !comparison->perf_follows);
}

/* What is no sample is a line of text, such as OpenCSD prints. */
static bool take_output(GString *out, void *data)
{
	struct comparison *comparison = data;
	struct crosscheck *check = comparison->check;
	struct cursor rest = { (const uint8_t *)out->str, out->len };
	struct raw_sample raw;

	if (!(++comparison->reads % READS_PER_PROGRESS))
		progress_show("--itrace=%s: %u%%", check->letters, trace_file_percent(check->file));
	while (rest.left >= sizeof(raw)) {
		const uint8_t *end;

		memcpy(&raw, rest.at, sizeof(raw));
		if (raw.kind >= RAW_BRANCH && raw.kind <= RAW_INSTRUCTION) {
			cursor_take(&rest, sizeof(raw));
			if (!take_sample(comparison, &raw))
				return false;
		} else if ((end = memchr(rest.at, '\n', rest.left))) {
			if (!check->stray_line && end > rest.at)
				check->stray_line =
					g_strndup((const char *)rest.at, (gsize)(end - rest.at));
			cursor_take(&rest, (size_t)(end - rest.at) + 1);
		} else {
			break;
		}
	}
	g_string_erase(out, 0, (gssize)(out->len - rest.left));
	return true;
}

/* The way from @folder to @path, by the root. */
static char *path_from(const char *folder, const char *path)
{
	g_autofree char *start = realpath(folder, NULL), *end = realpath(path, NULL);
	GString *way = g_string_new(".");

	for (const char *slash = start; slash && (slash = strchr(slash, '/')); slash++)
		g_string_append(way, "/..");
	return g_string_free(g_string_append(way, end ?: path), FALSE);
}

/* Under --symfs, perf reads a vmlinux only below that, and kcore only beside a given kallsyms. */
static void add_code_options(GStrvBuilder *builder, const struct crosscheck *check)
{
	const char *symfs = check->paths.symfs, *vmlinux = check->paths.vmlinux;
	g_autofree char *path = NULL;

	if (symfs)
		g_strv_builder_add_many(builder, "--symfs", symfs, NULL);
	if (vmlinux) {
		path = symfs ? path_from(symfs, vmlinux) : g_strdup(vmlinux);
		g_strv_builder_add_many(builder, "--vmlinux", path, NULL);
	} else if (symfs && check->file->input.kernel->is_kcore) {
		path = g_build_filename(check->file->aux->data->path, "kcore_dir", "kallsyms",
					NULL);
		g_strv_builder_add_many(builder, "--kallsyms", path, NULL);
	}
}

/* perf seeks code where we do, relative paths and the user's build-id cache included. */
static struct child *run_perf(struct comparison *comparison, GError **error)
{
	struct crosscheck *check = comparison->check;
	const struct perf_data *data = check->file->aux->data;
	g_autofree char *cache = binaries_cache(check->paths.symfs), *here = g_get_current_dir(),
			*path = realpath(data->path, NULL),
			*itrace = g_strconcat("--itrace=", check->letters, NULL);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) args = NULL;

	if (g_file_test(cache, G_FILE_TEST_IS_DIR))
		g_strv_builder_add_many(builder, "--buildid-dir", cache, NULL);
	g_strv_builder_add_many(builder, "script", "-f", "-i", data->piped ? "-" : path, itrace,
				NULL);
	add_code_options(builder, check);
	context_use_dlfilter(builder);
	g_strv_builder_add_many(builder, "--dlarg", RAW_SAMPLES_ARGUMENT, NULL);
	args = g_strv_builder_end(builder);
	return perf_run(check->perf,
			&(struct perf_call){
				here, (const char *const *)args, data->piped ? path : NULL,
				.consumer = &(struct child_consumer){ take_output, comparison } },
			check->command, error);
}

static void expect_ending(void *data, void *state, struct quirks *quirks, GArray *events)
{
	struct sampler *sampler = data;

	sampler->quirks = quirks;
	sampler->events = events;
	sampler_ends_at_once(sampler);
}

static void judge_bad_end(struct comparison *comparison, const struct child *child)
{
	struct crosscheck *check = comparison->check;
	g_autofree char *end = child_describe_end(child), *words = perf_last_words(child);
	g_autoptr(GArray) got = events_new();
	g_autoptr(Comparer) comparer = NULL;

	events_end_badly(got, end, words);
	comparer = compare_stream(got, NULL, check->possible, expect_ending, &comparison->sampler);
	check->unreadable = !comparison->perf_follows && comparer_result(comparer)->matches;
	if (check->unreadable)
		g_ptr_array_extend(check->defects, comparer_result(comparer)->defects, NULL, NULL);
	else
		check->bad_end = g_strconcat(end, *words ? ": " : "", words, NULL);
}

/* By bytes, unless a greater share of perf's samples lies in gaps. */
static unsigned int percent_judged(const struct comparison *comparison)
{
	const struct crosscheck *check = comparison->check;
	uint64_t all = 1, missed = comparison->gap_bytes;

	if (!comparison->reference_follows || !check->samples)
		return 0;
	ptr_array_for_each(const struct aux_queue, queue, check->file->queues) {
		uint64_t start = comparison->gap_starts[queue->index];

		all += queue->bytes_done;
		missed += start ? MAX(queue->bytes_done, start) - start : 0;
	}
	return (unsigned int)MAX(1, MIN(100 * (all - MIN(all, missed)) / all,
					100 * check->samples / (check->samples + check->unjudged)));
}

static void conclude(struct comparison *comparison, const struct child *child)
{
	struct crosscheck *check = comparison->check;
	const struct comparison_result *result;

	if (check->difference)
		return;
	if (!comparer_has_failed(comparison->comparer) && !child_succeeded(child)) {
		judge_bad_end(comparison, child);
		return;
	}
	if (!check->stray_line && child_succeeded(child) && child->out->len)
		check->stray_line = g_strchomp(g_strdup(child->out->str));
	comparer_close(comparison->comparer);
	ptr_array_for_each(struct aux_queue, queue, check->file->queues)
		catch_up(comparison, queue);
	result = comparer_result(comparison->comparer);
	if (result->matches) {
		g_ptr_array_extend(check->defects, result->defects, NULL, NULL);
		check->samples = result->agreed - check->ratios;
		check->unjudged += result->unjudged;
		check->percent = percent_judged(comparison);
		check->percent_threads = (unsigned int)(100 * comparison->items_with_thread /
							MAX(comparison->items, 1));
		check->percent_times = (unsigned int)(100 * comparison->items_with_time /
						      MAX(comparison->items, 1));
	} else if (comparison->loses_code && !comparison->perf_follows && child_succeeded(child)) {
		defects_add(check->defects, comparison->loses_code);
		check->unreadable = true;
	} else {
		g_autofree char *name = aux_queue_name(
			check->file->queues->pdata[result->stream / STREAMS_PER_QUEUE]);

		check->difference = comparer_explain(
			comparison->comparer,
			result->stream % STREAMS_PER_QUEUE == STREAM_RATIOS ? "ratio" :
			comparison->sampler.query->itrace.instructions	    ? "instruction sample" :
									      "branch",
			name);
	}
}

static bool compare(struct crosscheck *check, const struct query *query, GError **error)
{
	const GPtrArray *queues = check->file->queues;
	const struct sample_rules *rules = check->protocol->rules;
	g_autoptr(Comparer) comparer = comparer_new(&(struct comparer_options){
		check->given, check->possible, queues->len * STREAMS_PER_QUEUE, rules->state_bytes,
		true });
	g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL), gaps = gaps_new();
	g_autofree uint64_t *gap_starts = g_new0(uint64_t, queues->len);
	g_autofree struct sample_bounds *bounds = g_new0(struct sample_bounds, queues->len);
	struct bounds_rules bounds_rules = bounds_rules_of(&check->file->input, check->info,
							   check->possible, query->itrace.timeless);
	struct comparison comparison = { check,
					 { rules, check->info, query,
					   .origin = bounds_rules.threads ? FIELD_TID : 0,
					   .quirks = &(struct quirks){ 0 } },
					 comparer,
					 by_key,
					 gaps,
					 gap_starts,
					 bounds,
					 bounds_rules };
	g_autoptr(Child) child = NULL;

	sampler_init(&comparison.sampler);
	ptr_array_for_each(const struct defect, defect, comparison.sampler.defects)
		if (defect->loses_code && defects_have(check->possible, defect))
			comparison.loses_code = defect;
	ptr_array_for_each(struct aux_queue, queue, queues)
		if (!check->all_on_cpu_zero || !queue->index)
			g_hash_table_insert(
				by_key,
				GUINT_TO_POINTER(check->info->per_cpu ? queue->cpu : queue->owner),
				queue);
	child = run_perf(&comparison, error);
	if (child)
		conclude(&comparison, child);
	progress_clear();
	sampler_clear(&comparison.sampler);
	return child;
}

bool crosscheck_run(struct crosscheck *check, GError **error)
{
	struct query query = { 0 };

	check->defects = g_ptr_array_new();
	check->gaps = g_ptr_array_new_with_free_func(g_free);
	check->flaws = g_ptr_array_new_with_free_func(g_free);
	check->command = g_string_new(NULL);
	check->file->input.compared = true;
	check->file->input.last_mappings = check->last_mappings;
	check->file->input.kernel_floor =
		check->loses_low_modules ? sideband_kernel(check->file->sideband)->start : 0;
	if (!itrace_parse(check->letters, &query.itrace, error) ||
	    !trace_file_rewind(check->file, check->protocol->reader,
			       query.itrace.instructions ? (uint32_t)query.itrace.period : 0,
			       error))
		return false;
	trace_file_read_ahead(check->file);
	return compare(check, &query, error) && trace_file_finish(check->file, error);
}

void crosscheck_clear(struct crosscheck *check)
{
	g_ptr_array_unref(check->defects);
	g_ptr_array_unref(check->gaps);
	g_ptr_array_unref(check->flaws);
	g_strfreev(check->difference);
	g_string_free(check->command, TRUE);
	g_free(check->stray_line);
	g_free(check->bad_end);
}
