// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/sketch.h"

#include "src/base/each.h"
#include "src/base/text.h"
#include "src/model/compare.h"

#define ROWS_BEFORE 9
#define ROWS_AFTER 10
#define ROWS (ROWS_BEFORE + 1 + ROWS_AFTER)
#define DEEPEST_INDENT 16
#define MAX_MOMENTS 300

struct tree {
	const struct event *events;
	guint count;
	int depths[ROWS];
};

/*
 * A call and its return stand at the same depth, and what happens between them one deeper. Lowers
 * @least to the least depth.
 */
static struct tree grow_tree(const GArray *events, guint first, guint end, int *least)
{
	struct tree tree = { &g_array_index(events, struct event, first),
			     MIN(end, events->len) - first };
	int depth = 0;

	for (guint i = 0; i < tree.count; i++) {
		const struct event *event = &tree.events[i];
		uint64_t flags = event->kind == EVENT_BRANCH && !(event->flags & FLAG_TRACE_END) ?
					 event->flags :
					 0;

		depth -= !!(flags & FLAG_RETURN);
		tree.depths[i] =
			event->known & FIELD_DEPTH ? (int)MIN(event->depth, DEEPEST_INDENT) : depth;
		*least = MIN(*least, tree.depths[i]);
		depth += !!(flags & FLAG_CALL);
	}
	return tree;
}

static void add_rows(const struct tree *tree, int least, guint marked, uint32_t fields,
		     GPtrArray *rows)
{
	for (guint i = 0; i < tree->count; i++) {
		g_autofree char *text = event_describe(&tree->events[i], i == marked ? fields : 0);
		g_autofree char *row =
			g_strdup_printf("%*s%s", 2 * (tree->depths[i] - least), "", text);

		g_ptr_array_add(rows, text_printable(row));
	}
}

static void add_moment(struct scene *scene, enum moment_kind kind, const struct event *event)
{
	struct moment moment = {
		kind, (gint64)event->time, event->known & FIELD_CPU ? (int)event->cpu : -1,
		kind == MOMENT_RATIO || kind == MOMENT_CBR ? (uint8_t)event->ratio : 0
	};

	if (event->known & FIELD_TIME && moment.time > 0 && moment.cpu >= -1)
		g_array_append_val(scene->moments, moment);
}

static void add_run(struct scene *scene, const struct run *run)
{
	g_autofree unsigned int *ratios = g_new0(unsigned int, run->layout.cpus);

	array_for_each(const struct step, step, run->steps) {
		struct event event = { .known = FIELD_TIME | FIELD_CPU,
				       .time = tsc_to_ns(step->tsc),
				       .cpu = step->cpu,
				       .ratio = step->ratio };

		if (step->ratio != ratios[step->cpu])
			add_moment(scene, MOMENT_RATIO, &event);
		ratios[step->cpu] = step->ratio;
		if (step->tid != RUN_IDLE &&
		    (step->kind == STEP_SWITCH_IN || step->kind == STEP_SWITCH_OUT))
			add_moment(scene, step->kind == STEP_SWITCH_IN ? MOMENT_IN : MOMENT_OUT,
				   &event);
	}
}

static void add_switches(struct scene *scene, const struct recording *recording)
{
	array_for_each(const struct event, event, recording->recorded->events)
		array_for_each(const uint64_t, tid, recording->tids)
			if (event->kind == EVENT_SWITCH && event->tid == *tid)
				add_moment(scene,
					   event->flags & SWITCH_OUT ? MOMENT_OUT : MOMENT_IN,
					   event);
}

/* A sample may name no CPU. If only one ever ran, it is that one's. */
static void place_on_sole_cpu(GArray *moments)
{
	int sole = -1;

	array_for_each(const struct moment, moment, moments) {
		if (sole >= 0 && moment->cpu >= 0 && moment->cpu != sole)
			return;
		sole = MAX(sole, moment->cpu);
	}
	array_for_each(struct moment, moment, moments)
		moment->cpu = sole;
}

static int by_time(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

/* Keeps those around the difference. */
static void trim(GArray *moments)
{
	guint first = 0;

	g_array_sort(moments, by_time);
	for (guint i = MAX_MOMENTS / 2; i < moments->len; i++)
		if (g_array_index(moments, struct moment, i).kind == MOMENT_DIFFERENCE)
			first = i - MAX_MOMENTS / 2;
	if (first)
		g_array_remove_range(moments, 0, first);
	g_array_set_size(moments, MIN(moments->len, MAX_MOMENTS));
}

struct scene *sketch_scene(const struct recording *recording, const GArray *want, const GArray *got)
{
	struct scene *scene = scene_new();
	guint index = streams_first_difference(want, got), first = index - MIN(index, ROWS_BEFORE);
	uint32_t fields = streams_telling_fields(want, got);
	int least = 0;
	struct tree expected = grow_tree(want, first, index + 1 + ROWS_AFTER, &least);
	struct tree actual = grow_tree(got, first, index + 1 + ROWS_AFTER, &least);

	scene->first = (int)(index - first);
	add_rows(&expected, least, index - first, fields, scene->expected);
	add_rows(&actual, least, index - first, fields, scene->actual);

	if (recording->recorded)
		add_switches(scene, recording);
	else if (recording->run.steps)
		add_run(scene, &recording->run);
	array_for_each(const struct event, event, got)
		if (event->kind == EVENT_CBR)
			add_moment(scene, MOMENT_CBR, event);
	if (scene->moments->len && (index < got->len || index < want->len))
		add_moment(scene, MOMENT_DIFFERENCE,
			   &g_array_index(index < want->len ? want : got, struct event, index));
	place_on_sole_cpu(scene->moments);
	trim(scene->moments);
	return scene;
}
