// SPDX-License-Identifier: GPL-2.0-only
/*
 * The real `perf record`, with any flags, against a virtual Intel PT that plays numbered bytes in
 * place of trace. That shows how perf sets a trace up, and which bytes it copies.
 */
#include <string.h>

#include "harness/home.h"
#include "harness/recording/board.h"
#include "harness/recording/local_recorder.h"
#include "harness/recording/tape.h"
#include "harness/recording/virtual_pmu.h"
#include "harness/source.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"
#include "src/base/text.h"
#include "src/sim/program.h"

#define MAX_BURST (1 << 24)
#define PROGRAM_BYTES 0x500

static bool parse_bursts(const char *text, struct case_settings *settings, GError **error)
{
	g_auto(GStrv) words = g_strsplit(text, " ", VPMU_MAX_BURSTS);
	uint32_t *bursts = settings->bursts;
	guint64 size;

	list_for_each(word, words) {
		if (!g_ascii_string_to_unsigned(*word, 10, 1, MAX_BURST, &size, NULL))
			return set_error(error, "should be up to %d numbers from 1 to %d",
					 VPMU_MAX_BURSTS, MAX_BURST);
		*bursts++ = (uint32_t)size;
	}
	return true;
}

static bool check_flags(const char *text, GError **error)
{
	return g_shell_parse_argv(text, NULL, NULL, error);
}

static const struct setting settings[] = {
	{ "record", NULL, IN(record), .check = check_flags, .adds_up = true },
	{ "cpu-model", "skylake", IN(cpu_model), .choices = PT_MODELS },
	{ "privileged", "yes", IN(privileged), .choices = NO_OR_YES },
	{ "bursts", "", .parse = parse_bursts },
	{ 0 },
};

static char *lack(const struct test_case *c, const struct run_env *env)
{
	return HOST_IS_ARM64 ? g_strdup("needs an x86-64 perf to record with") :
			       local_recorder_mock_lack(ARCH_X86_64);
}

/* A program that only exits, with functions for a filter to name. Its code is at offset 0x1000. */
static bool write_program(struct tape *tape, GError **error)
{
	static const struct symbol names[] = {
		{ 0x100, 0x40, "first" },
		{ 0x200, 0x20, "twin" },
		{ 0x300, 0x30, "twin" },
		{ 0x400, 0x10, "last" },
	};
	g_autoptr(Program) program = program_assemble("nop", ARCH_X86_64, error);
	g_autofree char *bytes = NULL;

	while (program->code->len < PROGRAM_BYTES)
		g_byte_array_append(program->code, (const uint8_t[]){ 0 }, 1);
	g_array_prepend_vals(program->symbols, names, G_N_ELEMENTS(names));
	if (!program_write(program, tape->program, error))
		return false;
	file_await_runnable(tape->program);
	return g_file_get_contents(tape->program, &bytes, &tape->program_size, error);
}

static void read_log(struct tape *tape, const char *mock)
{
	g_autofree char *path = g_build_filename(mock, VPMU_LOG_FILE, NULL);
	g_auto(GStrv) lines = text_read_lines(path, NULL);

	list_for_each(line, lines) {
		const char *value = *line + strcspn(*line, " ");

		if (g_str_has_prefix(*line, "buffer "))
			tape->buffer_bytes = g_ascii_strtoull(value, NULL, 10);
		if (g_str_has_prefix(*line, "ring "))
			tape->ring_bytes = g_ascii_strtoull(value, NULL, 10);
		if (g_str_has_prefix(*line, "filter ") && !tape->filter)
			tape->filter = g_strdup(value + 1);
	}
}

static struct child *run_perf(const struct test_case *c, const struct perf *perf, const char *mock,
			      struct recording *recording, GError **error)
{
	g_autofree char *library = home_path("vpmu", arch_name(ARCH_X86_64), NULL);
	g_auto(GStrv) variables = virtual_pmu_variables(mock, library), flags = NULL, args = NULL;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_shell_parse_argv(c->settings.record, NULL, &flags, NULL);
	g_strv_builder_add_many(builder, "record", "--no-bpf-event", "-B", "-N", "-o",
				RECORDING_FILE, NULL);
	g_strv_builder_addv(builder, (const char **)flags);
	g_strv_builder_add_many(builder, "--", "./" RECORDING_PROGRAM, NULL);
	args = g_strv_builder_end(builder);
	return perf_run(perf,
			&(struct perf_call){ recording->folder, (const char *const *)args, NULL,
					     (const char *const *)variables },
			recording->commands, error);
}

/* That perf refuses may be what a case expects. Only a crash or a hang fails the recording. */
static bool record(const struct test_case *c, const struct run_env *env,
		   struct recording *recording, GError **error)
{
	g_autofree char *mock = g_build_filename(recording->folder, "mock", NULL),
			*path = g_build_filename(recording->folder, RECORDING_FILE, NULL),
			*folder = realpath(recording->folder, NULL);
	struct tape *tape = recording->tape = g_new0(struct tape, 1);
	g_autoptr(Child) child = NULL;

	tape->program = g_build_filename(folder, RECORDING_PROGRAM, NULL);
	if (!write_program(tape, error) ||
	    !virtual_pmu_prepare_tape(env->cache, mock, c->settings.cpu_model,
				      c->settings.privileged, c->settings.bursts, error) ||
	    !(child = run_perf(c, env->perf, mock, recording, error)))
		return false;
	if (child->end != CHILD_EXITED)
		return recording_end(recording, child, NULL, error);
	tape->status = child->status;
	tape->said = g_strdup(child->err->str);
	tape->aux = aux_read(path, NULL);
	recording->recorded = recorded_read(path, recording->space);
	read_log(tape, mock);
	return true;
}

void tape_free(struct tape *tape)
{
	g_clear_pointer(&tape->aux, aux_free);
	g_free(tape->program);
	g_free(tape->said);
	g_free(tape->filter);
	g_free(tape);
}

static const struct source vpmu_tape_source = {
	.name = "vpmu-tape",
	.rank = 7,
	.truth = TRUTH_TAPE,
	.mocked = true,
	.needs = "perf-events mounts preload symbols temporary-programs",
	.settings = (const struct setting *const[]){ settings, NULL },
	.lack = lack,
	.record = record,
};
REGISTER(sources, vpmu_tape_source);
