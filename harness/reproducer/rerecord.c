// SPDX-License-Identifier: GPL-2.0-only
/* A fault of `perf record` is in the file already, so its reproducer must record for itself. */
#include <inttypes.h>
#include <string.h>

#include "harness/home.h"
#include "harness/recording/capture.h"
#include "harness/recording/virtual_pmu.h"
#include "harness/recording/workload.h"
#include "harness/reproducer/reproducer.h"
#include "src/base/each.h"
#include "src/base/text.h"
#include "src/vpmu/plan.h"

#define PROGRAM "bin/" RERECORD_WORKLOAD
#define MOCK "mock"
#define MOCK_VARIABLES                                                                             \
	"LD_LIBRARY_PATH=\"./" MOCK                                                                \
	"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\" LD_PRELOAD=" VPMU_LIBRARY " \\\n\t" VPMU_VARIABLE \
	"=./" MOCK " SYSFS_PATH=./" MOCK "/sys \\\n\t"

/* The breakpoints move to the same places in the other program. */
static void move_breakpoints(GString *command, const struct image *from, const struct image *to)
{
	static const char *const names[] = { "called", "stored" };

	table_for_each(name, names) {
		g_autofree char *old = g_strdup_printf("mem:%#" PRIx64,
						       image_symbol_named(from, *name)->address),
				*new = g_strdup_printf("mem:%#" PRIx64,
						       image_symbol_named(to, *name)->address);

		g_string_replace(command, old, new, 0);
	}
}

/* The words of the logged command from "record" on, with @program in place of its own. */
static char *record_words(const struct recording *recording, const char *program)
{
	g_autofree char *line =
		g_strndup(recording->commands->str, strcspn(recording->commands->str, "\n"));
	g_auto(GStrv) words = NULL;
	char **first;

	if (!g_shell_parse_argv(line, NULL, &words, NULL))
		return NULL;
	for (first = words; *first && !g_str_equal(*first, "record");)
		first++;
	g_free(words[g_strv_length(words) - 1]);
	words[g_strv_length(words) - 1] = g_strdup(program);
	return text_shell_words((const char *const *)first);
}

static void record_live(const struct case_outcome *outcome, bool any_workload,
			struct folder_files *files, GString *commands)
{
	const struct image *own = space_program(outcome->recording->space);
	g_autoptr(Image) small = workload_load(RERECORD_KIND, RERECORD_WORKLOAD, NULL);
	bool replaced = small && (any_workload ||
				  g_str_equal(outcome->c->settings.workload, RERECORD_WORKLOAD));
	g_autofree char *words = record_words(outcome->recording, "./" PROGRAM);

	g_string_append_printf(commands, "\"$PERF\" %s%s", words,
			       record_to_pipe(outcome->recording->options) ? " >" RECORDING_FILE :
									     "");
	if (replaced)
		move_breakpoints(commands, own, small);
	folder_files_copy(files, PROGRAM, (replaced ? small : own)->path);
}

static void add_mock(const char *folder, struct folder_files *files, GString *commands)
{
	g_autofree char *library = home_path("vpmu", arch_name(ARCH_X86_64), VPMU_LIBRARY, NULL);

	folder_files_copy_tree(files, MOCK, folder, commands);
	folder_files_copy(files, MOCK "/" VPMU_LIBRARY, library);
	folder_files_add(files, MOCK "/" VPMU_LOG_FILE, "", 0666);
	g_string_append(commands, MOCK_VARIABLES "\"$PERF\" ");
}

static void record_tape(const struct recording *recording, struct folder_files *files,
			GString *commands)
{
	g_autofree char *mock = g_build_filename(recording->folder, MOCK, NULL),
			*words = record_words(recording, "./" RECORDING_PROGRAM);

	add_mock(mock, files, commands);
	g_string_append(commands, words);
}

/* What perf asks of the PMU shows just as well on one that plays no trace. */
static void record_request(const struct recording *recording, struct folder_files *files,
			   GString *commands)
{
	g_autoptr(Cache) cache = cache_new(NULL);
	g_autofree char *mock = cache ? g_build_filename(cache_folder(cache), MOCK, NULL) : NULL,
			*program = workload_path(RERECORD_KIND, RERECORD_WORKLOAD), *words = NULL;
	g_auto(GStrv) args = capture_arguments(&recording->capture->request, recording->space);

	if (!mock || !virtual_pmu_prepare_tape(cache, mock, PT_MODEL_SKYLAKE, true,
					       (const uint32_t[]){ 0 }, NULL))
		return;
	add_mock(mock, files, commands);
	words = text_shell_words((const char *const *)args);
	g_string_append_printf(commands, "%s -- ./" PROGRAM "%s", words,
			       recording->capture->request.pipe ? " >" RECORDING_FILE : "");
	g_string_replace(commands, "{ring}", "64K", 0);
	g_string_replace(commands, "{cpu}", "0", 0);
	folder_files_copy(files, PROGRAM, program);
}

char *rerecord_commands(const struct case_outcome *outcome, bool any_workload,
			struct folder_files *files)
{
	const struct source *source = outcome->c->source;
	g_autoptr(GString) commands = g_string_new(NULL);

	if (source->in_guest || !outcome->recording->commands->len)
		return NULL;
	if (source->truth == TRUTH_ACCOUNT)
		record_live(outcome, any_workload, files, commands);
	else if (source->truth == TRUTH_TAPE)
		record_tape(outcome->recording, files, commands);
	else if (source->mocked && source->protocol == &pt_protocol && any_workload &&
		 outcome->c->settings.request.target != TARGET_ATTACHED)
		record_request(outcome->recording, files, commands);
	return commands->len ? g_strdup(commands->str) : NULL;
}
