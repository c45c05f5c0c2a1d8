// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/check_context.h"

#include <string.h>

#include "decoders/output/names.h"
#include "harness/home.h"
#include "harness/source.h"
#include "src/base/each.h"
#include "src/base/error.h"

/* The most that perf can rightly print about a simulated run. */
#define BYTES_BESIDE_SAMPLES (1 << 20)
#define BYTES_PER_STEP 2048

#define PERF_SILENCE "perf printed nothing"

#define CONFIG_VARIABLES \
	"intel-pt.cache-divisor|intel-pt.max-loops|intel-pt.mispred-all|itrace.debug-log-buffer-size|report.queue-size"

bool context_check_config(const char *assignment, GError **error)
{
	return g_regex_match_simple("^((" CONFIG_VARIABLES ")=\\w+)?\\z", assignment, G_REGEX_RAW,
				    0) ||
	       set_error(error, "should be NAME=VALUE, with a name among " CONFIG_VARIABLES);
}

static bool check_arguments(const char *text, GError **error)
{
	return !*text || g_shell_parse_argv(text, NULL, NULL, error);
}

const struct setting argument_settings[] = {
	{ "script-args", "", IN(script_args), .check = check_arguments, .adds_up = true },
	{ "report-args", "", IN(report_args), .check = check_arguments, .adds_up = true },
	{ "inject-args", "", IN(inject_args), .check = check_arguments, .adds_up = true },
	{ 0 },
};

static const char *arguments_of(const struct test_case *c, const struct setting *setting)
{
	return G_STRUCT_MEMBER(const char *, &c->settings, setting->offset);
}

static void add_own_arguments(struct check_context *context, const char *command,
			      GStrvBuilder *args)
{
	for (const struct setting *setting = argument_settings; setting->name; setting++) {
		g_auto(GStrv) words = NULL;

		if (!g_str_has_prefix(setting->name, command) ||
		    !g_shell_parse_argv(arguments_of(context->c, setting), NULL, &words, NULL))
			continue;
		g_strv_builder_addv(args, (const char **)words);
		context->used_arguments |= 1U << (setting - argument_settings);
	}
}

const char *context_unused_arguments(const struct test_case *c, unsigned int used)
{
	for (const struct setting *setting = argument_settings; setting->name; setting++)
		if (*arguments_of(c, setting) && !(used & 1U << (setting - argument_settings)))
			return setting->name;
	return NULL;
}

/* Writes a config file of the case's own, and returns the variable that names it. */
static char *write_config(const struct check_context *context, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(context->c->settings.perf_config, ".", 2);
	g_autofree char *name = g_strconcat(context->c->name, ".config", NULL),
			*path = g_build_filename(context->recording->folder, name, NULL),
			*text = g_strdup_printf("[%s]\n%s\n", parts[0], parts[1]);

	g_string_append_printf(context->commands, "printf '[%s]\\n%s\\n' >%s\n", parts[0], parts[1],
			       name);
	return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) ?
		       g_strconcat("PERF_CONFIG=", name, NULL) :
		       NULL;
}

bool context_pins(const struct check_context *context, enum pinned_rule rule)
{
	return context->c->pinned & ~context->waived & rule;
}

void context_expect_words(const struct check_context *context, GArray *events, const char *words)
{
	pinned_expect_words(&g_array_index(events, struct event, events->len - 1), words,
			    context->waived & PINNED_WORDING);
}

void context_expect_text(GArray *events, struct quirks *quirks)
{
	array_for_each(struct event, event, events)
		if (event->known & FIELD_FLAGS && event->flags & FLAG_TRACE_BEGIN &&
		    event->flags & FLAG_TRACE_END && quirk_on(quirks, DEFECT(text_begin_hides_end)))
			event->flags &= ~(uint64_t)FLAG_TRACE_END;
	array_for_each(struct event, event, events)
		if (event->known & FIELD_FLAGS && event->flags & FLAGS_OF_STATE &&
		    quirk_on(quirks, DEFECT(text_state_flags_lost)))
			event->flags &= ~(uint64_t)FLAGS_OF_STATE;
	/* Where a defect leaves no sample, perf must print nothing at all. */
	if (!events->len && quirks->on)
		events_add_text(events, EVENT_ERROR, PERF_SILENCE);
}

static char *printed_text(const struct check_context *context)
{
	const GString *output = context->child->out;
	/* PCRE2's JIT reads 16 aligned bytes at a time, which memcheck reports at a block's end. */
	char *text = g_malloc0(output->len + 16);

	memcpy(text, output->str, output->len);
	/* A NUL byte must not hide what follows it. */
	for (char *nul = text + strlen(text); nul < text + output->len; nul += strlen(nul))
		*nul = '?';
	names_protect(context->recording->space, text);
	return text;
}

char *context_layout_mismatch(const struct check_context *context, bool widths)
{
	g_autofree char *text = context->output ? printed_text(context) : NULL;

	return text ? layout_first_mismatch(context->output->layout, text, widths) : NULL;
}

/* Banners alone are as good as nothing. */
static void read_output(struct check_context *context, GArray *events)
{
	g_autofree char *text = printed_text(context);
	bool framed = context->output->frame && strstr(text, context->output->frame);

	if (context->c->pinned & PINNED_LAYOUT && !context->layout_mismatch)
		context->layout_mismatch = context_layout_mismatch(context, true);
	context->output->read(text, events);
	if (!events->len && !framed) {
		events_add_text(events, EVENT_ERROR, PERF_SILENCE);
		context->abnormal_end = g_array_index(events, struct event, 0);
	}
}

bool context_ask(struct check_context *context, const char *command, GStrvBuilder *args,
		 const struct perf_output *output, GArray *events, GError **error)
{
	const struct recording *recording = context->recording;
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();
	g_auto(GStrv) rest = g_strv_builder_end(args);
	bool piped = recording->piped && !context->injected;
	bool configured = context->c->settings.perf_config && *context->c->settings.perf_config;
	g_autofree char *config = configured ? write_config(context, error) : NULL;
	struct perf_call call = { recording->folder, .input = piped ? RECORDING_FILE : NULL,
				  .variables = (const char *[]){ config, NULL } };

	if (configured && !config)
		return false;
	if (context->c->source->truth == TRUTH_RUN && recording->run.steps)
		call.max_bytes =
			BYTES_BESIDE_SAMPLES + BYTES_PER_STEP * (size_t)recording->run.steps->len;
	g_strv_builder_add_many(all, command, "-i",
				piped		  ? "-" :
				context->injected ?:
						    RECORDING_FILE,
				NULL);
	if (recording->has_symfs && !g_str_equal(command, "inject"))
		g_strv_builder_add_many(all, "--symfs", RECORDING_SYMFS, NULL);
	if (recording->vmlinux)
		g_strv_builder_add_many(all, "--vmlinux", recording->vmlinux, NULL);
	if (output && output != &event_list && names_are_mangled(recording->space))
		g_strv_builder_add(all, "--no-demangle");
	g_strv_builder_addv(all, (const char **)rest);
	add_own_arguments(context, command, all);
	g_strfreev(context->args);
	context->args = g_strv_builder_end(all);
	g_clear_pointer(&context->child, child_free);
	context->output = output;
	call.args = (const char *const *)context->args;
	context->child = perf_run(context->perf, &call, context->commands, error);
	if (!context->child)
		return false;
	if (!child_succeeded(context->child)) {
		g_autofree char *end = child_describe_end(context->child),
				*words = perf_last_words(context->child);

		events_end_badly(events, end, words);
		if (output)
			context->abnormal_end = *events_bad_end(events);
	} else if (output) {
		read_output(context, events);
	}
	return true;
}

void context_use_dlfilter(GStrvBuilder *args)
{
	g_autofree char *path = home_path("dlfilter.so", NULL);

	g_strv_builder_add_many(args, "--dlfilter", path, NULL);
}
