// SPDX-License-Identifier: GPL-2.0-only
#include "harness/need.h"

#include "harness/check.h"
#include "harness/recording/guest_board.h"
#include "src/base/each.h"
#include "src/base/error.h"

struct needs {
	struct run_env env;
	GPtrArray *all;
	GHashTable *unmet; /* by need, for those that were probed; NULL if it is met */
};

static bool check_names(const char *value, GError **error)
{
	g_auto(GStrv) names = g_strsplit(value, " ", -1);
	g_autoptr(GPtrArray) all = REGISTERED(needs);

	list_for_each(name, names)
		if (**name && !registry_find(all, "need", *name, error))
			return false;
	return true;
}

const struct setting need_settings[] = {
	{ "needs", "", IN(needs), .check = check_names, .adds_up = true },
	{ 0 },
};

struct needs *needs_new(const struct run_env *env)
{
	struct needs *needs = g_new(struct needs, 1);

	*needs = (struct needs){ *env, REGISTERED(needs),
				 g_hash_table_new_full(NULL, NULL, NULL, g_free) };
	return needs;
}

void needs_free(struct needs *needs)
{
	g_ptr_array_unref(needs->all);
	g_hash_table_unref(needs->unmet);
	g_free(needs);
}

static const char *probe(struct needs *needs, const char *name)
{
	const struct need *need = registry_find(needs->all, "need", name, NULL);

	if (!g_hash_table_contains(needs->unmet, need)) {
		const char *cause =
			need->probe(need->of_machine && needs->env.guest ? needs->env.guest->perf :
									   needs->env.perf);

		g_hash_table_insert(needs->unmet, (void *)need,
				    cause ? g_strdup_printf("needs %s (%s): %s", need->what, cause,
							    need->remedy) :
					    NULL);
	}
	return g_hash_table_lookup(needs->unmet, need);
}

const char *needs_lacking(struct needs *needs, const char *words)
{
	g_auto(GStrv) names = g_strsplit(words, " ", -1);
	const char *unmet = NULL;

	/* A kit has done its recording elsewhere. */
	list_for_each(name, names)
		if (**name && !unmet && !(needs->env.kit && g_str_equal(*name, "perf-events")))
			unmet = probe(needs, *name);
	return unmet;
}

/* What follows from the kind of recording, and so need not be written down. */
static void add_implied(const struct test_case *c, const struct run_env *env, GString *words)
{
	enum truth truth = c->source->truth;

	if (truth != TRUTH_ACCOUNT && truth != TRUTH_SAMPLES && truth != TRUTH_NONE)
		g_string_append(words, " auxtrace recent-trace");
	if (truth == TRUTH_RUN || truth == TRUTH_CAPTURE)
		g_string_append(words, " emulator");
	if (truth == TRUTH_ACCOUNT || (truth == TRUTH_CAPTURE && !env->kit))
		g_string_append(words, " build-id-mmap");
	if (c->settings.kernel_chains)
		g_string_append(words, " kernel-chains");
	if (c->settings.piped)
		g_string_append(words, " pipes foreign-pipes");
	if (c->settings.request.pipe)
		g_string_append(words, " pipes");
}

static char *list_needs(const struct test_case *c, const struct run_env *env)
{
	GString *words = g_string_new(c->source->needs);

	add_implied(c, env, words);
	g_string_append_printf(words, " %s", c->settings.needs);
	array_for_each(const struct expectation, expectation, c->expectations) {
		const struct check *check = expectation->check;
		g_autofree char *more = check->more_needs ? check->more_needs(c) : NULL;

		g_string_append_printf(words, " %s %s", check->needs ?: "", more ?: "");
	}
	return g_string_free(words, FALSE);
}

const char *needs_unmet(struct needs *needs, const struct test_case *c)
{
	g_autofree char *all = list_needs(c, &needs->env);
	g_autofree char *lack = c->source->lack ? c->source->lack(c, &needs->env) : NULL;
	const char *unmet = g_intern_string(lack);

	/* Without this, no other remedy would help. */
	if (c->source->protocol && c->source->protocol->build_need)
		unmet = probe(needs, c->source->protocol->build_need) ?: unmet;
	return unmet ?: needs_lacking(needs, all);
}
