// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/setup.h"

#include <string.h>

#include "harness/check.h"
#include "harness/perf.h"
#include "harness/recording/guest_board.h"
#include "harness/recording/kit.h"
#include "src/base/each.h"
#include "src/base/text.h"

static void add(GPtrArray *setup, const char *what, const char *value)
{
	g_autofree char *line = value ? g_strdup_printf("%s: %s", what, value) : NULL;

	if (line)
		g_ptr_array_add(setup, (void *)results_text(line));
}

static const char *digest_file(const char *path)
{
	g_autoptr(GMappedFile) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ?
					      g_mapped_file_new(path, FALSE, NULL) :
					      NULL;

	return file ? text_digest(g_mapped_file_get_contents(file),
				  g_mapped_file_get_length(file)) :
		      "unreadable";
}

/* A user's own workload or recording is named by its path, of which only the end counts. */
static void describe_case(GString *text, const struct test_case *c)
{
	g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(c->texts), (GCompareFunc)strcmp);

	for (const GList *name = names; name; name = name->next) {
		const char *value = g_hash_table_lookup(c->texts, name->data);
		g_autofree char *end = g_path_get_basename(value);
		bool is_path = g_strv_contains(
			(const char *[]){ "workload", "exec", "data", "symfs", NULL }, name->data);

		g_string_append_printf(text, "%s\n", is_path ? end : value);
	}
	array_for_each(const struct expectation, expectation, c->expectations)
		g_string_append_printf(text, "%s\n", expectation->check->name);
}

static const char *digest_cases(const GPtrArray *cases)
{
	g_autoptr(GString) text = g_string_new(NULL);

	ptr_array_for_each(const struct test_case, c, cases)
		describe_case(text, c);
	return text_digest(text->str, text->len);
}

void setup_describe(const struct run_options *options, const struct run_env *env,
		    const struct known *known, const GPtrArray *cases, GPtrArray *setup)
{
	const struct perf *perf = env->perf;
	g_autofree char *repeat = g_strdup_printf("%d", options->repeat),
			*cpus = g_strdup_printf("%d", options->vm.cpus);

	add(setup, "the perf program", digest_file(perf->path));
	add(setup, "perf's build options",
	    text_digest(perf->build_options, strlen(perf->build_options)));
	add(setup, "the settings of their cases", digest_cases(cases));
	add(setup, "--perf-version", options->perf_version);
	add(setup, "--known", known ? known->digest : NULL);
	add(setup, "--strict", options->strict ? "yes" : NULL);
	add(setup, "--wrap", options->wrap);
	add(setup, "--repeat", repeat);
	add(setup, "--from", env->kit ? env->kit->description : NULL);
	add(setup, "--kernel", env->guest ? digest_file(options->vm.kernel) : NULL);
	add(setup, "--append", options->vm.append);
	add(setup, "--cpus", options->vm.cpus ? cpus : NULL);
	add(setup, "--fault", options->vm.fault);
	add(setup, "the guest's perf",
	    env->guest && env->guest->perf ? digest_file(env->guest->perf->path) : NULL);
}
