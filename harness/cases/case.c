// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/case.h"

#include "harness/check.h"
#include "src/base/each.h"

static void expectation_clear(void *data)
{
	struct expectation *expectation = data;

	g_free(expectation->golden_path);
	g_free(expectation->golden_section);
	g_free(expectation->text_path);
}

struct test_case *case_new(void)
{
	struct test_case *c = g_new0(struct test_case, 1);

	c->texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	c->expectations = g_array_new(FALSE, FALSE, sizeof(struct expectation));
	g_array_set_clear_func(c->expectations, expectation_clear);
	return c;
}

void case_free(struct test_case *c)
{
	g_free(c->name);
	g_free(c->about);
	g_free(c->place);
	g_hash_table_unref(c->texts);
	g_array_unref(c->expectations);
	g_free(c);
}

bool case_has_check(const struct test_case *c, const char *name)
{
	array_for_each(const struct expectation, expectation, c->expectations)
		if (g_str_equal(expectation->check->name, name))
			return true;
	return false;
}

char *case_recording_key(const struct test_case *c)
{
	GString *key = g_string_new(c->source->name);

	list_for_each(table, c->source->settings)
		for (const struct setting *setting = *table; setting->name; setting++)
			g_string_append_printf(
				key, "\n%s",
				(const char *)g_hash_table_lookup(c->texts, setting->name));
	return g_string_free(key, FALSE);
}

static void add_settings(const struct test_case *c, const struct setting *const *tables,
			 GString *text)
{
	list_for_each(table, tables) {
		for (const struct setting *setting = *table; setting->name; setting++) {
			const char *value = g_hash_table_lookup(c->texts, setting->name);

			if (value && g_strcmp0(value, setting->fallback))
				g_string_append_printf(text, ", %s: %s", setting->name, value);
		}
	}
}

char *case_describe_settings(const struct test_case *c)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "source: %s", c->source->name);
	add_settings(c, c->source->settings, text);
	add_settings(c, (const struct setting *const[]){ argument_settings, NULL }, text);
	array_for_each(const struct expectation, expectation, c->expectations)
		add_settings(c, expectation->check->settings, text);
	return g_strdelimit(g_string_free(text, FALSE), "\n", ' ');
}
