// SPDX-License-Identifier: GPL-2.0-only
/* The queues of a file give just what the emulator ran, in the right threads. */
#include <inttypes.h>
#include <unistd.h>

#include "decoders/trace/read_in_parts.h"
#include "decoders/trace/trace_file.h"
#include "harness/explore/random_case.h"
#include "harness/source.h"
#include "src/model/comparer.h"
#include "tests/seeds.h"

#define CASES 150
#define FLAGS_NOT_PLAIN (FLAGS_BOUNDARY | FLAG_ASYNC)

/* These leave trace or code out of the file, or need a built workload, or are not decoded. */
static const char *const unwanted[] = { "window",   "unmapped", "kernel", "exec",
					"switches", "sampled",	"events", "branch-packets" };

/* A case may be refused once those are gone, but most are not. */
static unsigned int compared;

static bool is_plain(const struct event *event, const void *unused)
{
	return event->kind == EVENT_INSTRUCTION ||
	       (event->known & FIELD_ADDR && !(event->flags & FLAGS_NOT_PLAIN));
}

/* What the rules make of the queue's items. */
static void read_queue(struct aux_queue *queue, const struct recording *recording,
		       bool instructions, GArray *events)
{
	const struct sample_rules *rules = recording->protocol->rules;
	g_auto(Sampler) sampler = { rules, &recording->info,
				    &(struct query){
					    { .instructions = instructions, .branches = true } },
				    .origin = FIELD_TID, .events = events };
	g_autofree void *state = g_malloc0(rules->state_bytes);

	sampler_init(&sampler);
	for (struct item_span span; (span = aux_queue_peek(queue)).item; aux_queue_pop(queue))
		rules->sample(&sampler, state, span);
}

static void expect(const struct run *run, unsigned int buffer, bool instructions, GArray *events)
{
	g_autoptr(GArray) items = run_items(run, buffer);

	array_for_each(const struct trace_item, item, items)
		if (item->kind == ITEM_BRANCH)
			events_add(events,
				   &(struct event){ EVENT_BRANCH, FIELDS_FLOW, .ip = item->ip,
						    .addr = item->addr, .flags = item->flags,
						    .optional = item->marks & ITEM_IN_GAP });
		else if (item->kind == ITEM_RANGE && instructions)
			events_add(events, &(struct event){ EVENT_INSTRUCTION, FIELD_IP | FIELD_TID,
							    .ip = item->ip, .tid = item->tid });
}

static void give_events(void *want, void *state, struct quirks *quirks, GArray *events)
{
	g_array_append_vals(events, ((GArray *)want)->data, ((GArray *)want)->len);
}

static char *compare_queues(const struct recording *recording, bool instructions)
{
	g_autoptr(TraceFile) file = trace_file_open(RECORDING_FILE, (struct code_paths){ 0 }, NULL);

	assert_true(file &&
		    trace_file_rewind(file, recording->protocol->reader, instructions, NULL) &&
		    file->queues->len);
	ptr_array_for_each(struct aux_queue, queue, file->queues) {
		g_autoptr(GArray) want = events_new(), got = events_new();
		g_autoptr(Comparer) comparer = NULL;

		expect(&recording->run, queue->buffer - recording->run.layout.first_cpu,
		       instructions, want);
		read_queue(queue, recording, instructions, got);
		events_filter(want, is_plain, NULL);
		events_filter(got, is_plain, NULL);
		comparer = compare_stream(got, NULL, NULL, give_events, want);
		if (comparer_has_failed(comparer)) {
			g_auto(GStrv) lines = comparer_explain(comparer, "sample", "the queue");

			return g_strjoinv("\n", lines);
		}
	}
	return NULL;
}

/* A line for each item. If the trace is read @in_parts, it is cut wherever it can be. */
static char *list_items(const struct trace_reader *reader, bool in_parts)
{
	g_autoptr(TraceFile) file = trace_file_open(RECORDING_FILE, (struct code_paths){ 0 }, NULL);
	GString *lines = g_string_new(NULL);

	assert_true(trace_file_rewind(file, reader, 0, NULL));
	if (in_parts && ((struct aux_queue *)file->queues->pdata[0])->cut)
		read_in_parts(file->queues, 1);
	ptr_array_for_each(struct aux_queue, queue, file->queues)
		for (const struct trace_item *item; (item = aux_queue_peek(queue).item);
		     aux_queue_pop(queue))
			if (item->kind != ITEM_PSB)
				g_string_append_printf(
					lines, "%u %x %" PRIx64 " %" PRIx64 " %" PRIu64 "\n",
					item->kind, item->flags, item->ip, item->addr,
					item->kind == ITEM_RATIO ? item->ratio : 0);
	return g_string_free(lines, FALSE);
}

static char *compare_parts(const struct recording *recording)
{
	g_autofree char *whole = list_items(recording->protocol->reader, false),
			*joined = list_items(recording->protocol->reader, true);

	return g_strcmp0(whole, joined) ? g_strdup("read in parts, the trace gives other items") :
					  NULL;
}

static char *queues_give_the_run(GRand *random, const void *data)
{
	g_autoptr(RandomCase) drawn = random_case_draw(draw(random, 100, G_MAXINT - 1));
	const struct run_env *env = data;
	struct recording *recording = recording_new(cache_folder(env->cache), NULL);
	g_autoptr(TestCase) c = NULL;
	char *why = NULL;

	table_for_each(key, unwanted)
		g_tree_remove(drawn->settings, *key);
	c = random_case_expand(drawn);
	if (c && c->source->protocol && c->source->record(c, env, recording, NULL) &&
	    !chdir(recording->folder)) {
		why = compare_queues(recording, true)	       ?:
			      compare_queues(recording, false) ?:
								 compare_parts(recording);
		compared++;
	}
	recording_free(recording);
	return why;
}

static void random_runs_are_read_back(void **state)
{
	g_autoptr(Cache) cache = cache_new(NULL);

	assert_for_seeds(CASES, queues_give_the_run, &(struct run_env){ .cache = cache });
	assert_in_range(compared, CASES / 2, CASES);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(random_runs_are_read_back) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
