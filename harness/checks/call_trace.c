// SPDX-License-Identifier: GPL-2.0-only
/* perf's call traces show the right function, depth, DSO and time on each row. */
#include <string.h>

#include "harness/check.h"

#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/nesting.h"

/* So that no case rests on which fields perf shows by default. */
#define PLACE_FIELDS "+period,+event,+ip,+sym,+symoff,+dso"
#define FIELDS_PLACE (FIELD_PERIOD | FIELD_IP | FIELD_SYMBOL | FIELD_OFFSET)

/* --call-trace cuts a DSO's path to fit its column, which leaves at least this much. */
#define DSO_BYTES_KEPT 32

/* In the order of the setting's choices. */
static const struct style {
	const char *option, *columns; /* either may be NULL */
	const char *itrace;	      /* what that selects */
	uint64_t fields;	      /* what only its branches show */
	bool cuts_dso;
} styles[] = {
	{ "--call-trace", NULL, "cp", 0, true },
	{ "--call-ret-trace", NULL, "crp", FIELD_FLAGS },
	{ NULL, "+callindent", "cp", FIELDS_PLACE },
	{ "--itrace=cre", "+callindent,+addr", "cr", FIELDS_PLACE | FIELD_ADDR | FIELDS_SYMBOLS },
};

static const struct setting settings[] = {
	{ "style", NULL, IN(call_trace_style),
	  .choices = "call-trace|call-ret-trace|callindent|callindent-cr" },
	{ "graph-function", "", IN(graph_function) },
	{ 0 },
};

static const struct style *style_of(const struct check_context *context)
{
	return &styles[context->c->settings.call_trace_style];
}

static const char *base_name(const char *path)
{
	return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/*
 * The base name of the image that @name rightly stands for, or else @name. Where paths are cut, the
 * first image stands for all that start alike.
 */
static const char *dso_as_compared(const struct check_context *context, const char *name)
{
	const GPtrArray *images = context->recording->space->images;
	size_t kept = style_of(context)->cuts_dso ? DSO_BYTES_KEPT : G_MAXINT;
	const char *path = NULL;

	ptr_array_for_each(const struct image, image, images)
		if (g_str_equal(name, base_name(image->path)) || g_str_equal(name, image->path) ||
		    (strlen(name) >= kept && g_str_has_prefix(image->path, name)))
			path = image->path;
	ptr_array_for_each(const struct image, image, images)
		if (path && !strncmp(image->path, path, kept))
			return base_name(image->path);
	return name;
}

static void set_dsos(const struct check_context *context, struct event *event, const char *from,
		     const char *to)
{
	g_autofree char *both = g_strjoin(DSO_ARROW, dso_as_compared(context, from),
					  to ? dso_as_compared(context, to) : NULL, NULL);

	event->known |= FIELD_DSOS;
	event->dsos = g_intern_string(both);
}

/* Where the rules leave a function without its @symbol, perf does not know its mapping. */
static const char *dso_at(const struct space *space, uint64_t address, const char *symbol)
{
	const struct mapping *mapping = space_mapping_at(space, address);

	if (!mapping || (!symbol && image_symbol_at(mapping->image, address - mapping->bias)))
		return "[unknown]";
	return address >= KERNEL_START ? "[kernel.kallsyms]" : mapping->image->path;
}

static void keep_printed(const struct check_context *context, struct event *event)
{
	const struct style *style = style_of(context);
	const struct space *space = context->recording->space;

	event->known &=
		(event->kind == EVENT_BRANCH ? style->fields | FIELD_DEPTH | FIELD_LABEL : 0) |
		(event->kind == EVENT_ERROR ? FIELD_IP : 0) | FIELD_TID | FIELD_CPU | FIELD_TIME |
		FIELDS_CBR | FIELD_POSITION;
	/* Only the two options imply --ns. */
	if (style->columns && event->known & FIELD_TIME)
		event_set_time(event, event->time - event->time % 1000,
			       event->time + event->time_slack);
	if (event->known & FIELD_DEPTH && context_pins(context, PINNED_CALL_INDENT))
		event->known |= FIELD_INDENT;
	event->indent = CALL_INDENT * event->depth;
	if (event->kind == EVENT_BRANCH)
		set_dsos(context, event, dso_at(space, event->ip, event->symbol),
			 style->fields & FIELD_ADDR ? dso_at(space, event->addr, event->target) :
						      NULL);
}

static bool is_read(const struct event *event, const void *data)
{
	return event->kind != EVENT_POWER;
}

static bool validate(const struct test_case *c, GError **error)
{
	const struct case_settings *s = &c->settings;

	return !*s->graph_function ||
	       (!s->call_trace_style && c->source->protocol == &pt_protocol &&
		s->machine.layout.threads == 1) ||
	       set_error(
		       error,
		       "graph-function has a rule only for the style call-trace, of one thread in Intel PT");
}

/* perf-script(1): only the calls of those functions are shown, and all that happens inside them. */
static void keep_graphs(const char *functions, struct quirks *quirks, GArray *events)
{
	g_auto(GStrv) names = g_strsplit(functions, ",", -1);
	uint64_t entry = 0, depth = 0;
	guint kept = 0;

	array_for_each(const struct event, event, events) {
		bool branch = event->kind == EVENT_BRANCH,
		     named = branch && event->label &&
			     g_strv_contains((const char *const *)names, event->label);

		depth = branch ? event->depth : depth;
		if (entry && depth <= entry) {
			entry = 0;
			named = named && !quirk_on(quirks, DEFECT(graph_function_skips_call));
		}
		entry = entry ?: named ? depth : 0;
		if (entry)
			g_array_index(events, struct event, kept++) = *event;
	}
	g_array_set_size(events, kept);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	struct query query = { .nesting = true, .waived = context->waived };

	if (!itrace_parse(style_of(context)->itrace, &query.itrace, error))
		return false;
	recording_expect(context->recording, &query, quirks, events);
	events_filter(events, is_read, NULL);
	if (*context->c->settings.graph_function && !events_bad_end(events))
		keep_graphs(context->c->settings.graph_function, quirks, events);
	array_for_each(struct event, event, events)
		keep_printed(context, event);
	events_sort_by(events, layout_buffer_field(&context->recording->run.layout));
	context_expect_text(events, quirks);
	return true;
}

static bool ask_with(struct check_context *context, const char *more, GArray *events,
		     GError **error)
{
	const struct style *style = style_of(context);
	g_autofree char *columns = g_strjoin(",", style->columns, more, NULL);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	if (style->option)
		g_strv_builder_add(args, style->option);
	if (*context->c->settings.graph_function)
		g_strv_builder_add_many(args, "--graph-function",
					context->c->settings.graph_function, NULL);
	if (style->columns)
		g_strv_builder_add_many(args, "-F", columns, NULL);
	return context_ask(context, "script", args, &call_trace_text, g_array_set_size(events, 0),
			   error);
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	/* The default fields are part of the layout. */
	if (style_of(context)->columns && context_pins(context, PINNED_LAYOUT) &&
	    !ask_with(context, NULL, events, error))
		return false;
	if (!context->abnormal_end.text && !ask_with(context, PLACE_FIELDS, events, error))
		return false;
	array_for_each(struct event, event, events) {
		g_auto(GStrv) dsos = g_strsplit(event->dsos ?: "", DSO_ARROW, 2);

		if (*dsos)
			set_dsos(context, event, dsos[0], dsos[1]);
	}
	events_sort_by(events, layout_buffer_field(&context->recording->run.layout));
	return true;
}

static const struct check call_trace_check = {
	.name = "call-trace",
	.truth = TRUTH_RUN,
	.settings = (const struct setting *const[]){ settings, NULL },
	.validate = validate,
	.expect = expect,
	.ask_perf = ask_perf,
	.lists_samples = true,
};
REGISTER(checks, call_trace_check);
