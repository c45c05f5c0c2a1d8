// SPDX-License-Identifier: GPL-2.0-only
/* Runs `perf inject` for a check, and reads what it has written. */
#include "decoders/file/perf_sample.h"
#include "decoders/file_checks/file_checks.h"
#include "harness/cases/case.h"
#include "harness/run/check_context.h"
#include "src/base/error.h"

#define INJECT_OPTIONS "-b|-s|--buildid-all|--mmap2-buildids|--mmap2-buildid-all|--jit"

bool context_check_inject(const char *option, GError **error)
{
	return g_regex_match_simple("^(" INJECT_OPTIONS ")?\\z", option, G_REGEX_RAW, 0) ||
	       set_error(error, "should be one of " INJECT_OPTIONS);
}

struct read_back {
	const struct perf_data *data;
	unsigned int too_long;
};

static bool measure_sample(const struct perf_record *record, void *data, GError **error)
{
	struct read_back *read = data;
	struct perf_sample sample;

	read->too_long += record->header.type == PERF_RECORD_SAMPLE &&
			  perf_sample_parse(read->data, record, &sample, NULL) &&
			  sample.spare_bytes;
	return true;
}

/* perf gets over much that is wrong with a file, so perfvet reads it too. */
static void read_injected(const struct check_context *context, GArray *events)
{
	g_autofree char *path =
		g_build_filename(context->recording->folder, context->injected, NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(FileChecks) file = file_checks_run(path, &error);
	struct read_back read = { file ? file->data : NULL };

	if (!file || !perf_data_walk(file->data, measure_sample, &read, &error))
		events_add_fact(events, "%s",
				g_strrstr(error->message, context->injected) ?: error->message);
	else if (file->flaws->len)
		events_add_fact(events, "perf inject wrote a flaw: %s",
				(const char *)file->flaws->pdata[0]);
	else if (read.too_long)
		events_add_fact(events, INJECTED_TOO_LONG, read.too_long);
}

bool context_inject(struct check_context *context, const char *option, GArray *events,
		    GError **error)
{
	/* Other cases share the folder. */
	g_autofree char *name = g_strconcat(context->c->name, ".data", NULL);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add_many(args, "-o", name, *option ? option : NULL, NULL);
	if (!context_ask(context, "inject", args, NULL, events, error))
		return false;
	context->injected = g_intern_string(name);
	if (!events->len)
		read_injected(context, events);
	return true;
}
