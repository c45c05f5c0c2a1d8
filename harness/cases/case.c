// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/case.h"

#include "harness/source.h"
#include "src/base/each.h"

static void expectation_clear(void *data)
{
	struct expectation *expectation = data;

	g_free(expectation->golden_path);
	g_free(expectation->golden_section);
}

struct test_case *case_new(void)
{
	struct test_case *c = g_new0(struct test_case, 1);

	c->settings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	c->expectations = g_array_new(FALSE, FALSE, sizeof(struct expectation));
	g_array_set_clear_func(c->expectations, expectation_clear);
	return c;
}

void case_free(struct test_case *c)
{
	g_free(c->name);
	g_free(c->about);
	g_free(c->place);
	g_hash_table_unref(c->settings);
	g_array_unref(c->expectations);
	g_free(c);
}

const char *case_text(const struct test_case *c, const char *setting)
{
	const char *text = g_hash_table_lookup(c->settings, setting);

	g_assert(text);
	return text;
}

unsigned int case_number(const struct test_case *c, const char *setting)
{
	return (unsigned int)g_ascii_strtoull(case_text(c, setting), NULL, 10);
}

bool case_is(const struct test_case *c, const char *setting, const char *value)
{
	return g_str_equal(case_text(c, setting), value);
}

unsigned int case_choice(const struct test_case *c, const char *name)
{
	g_auto(GStrv) choices = NULL;
	unsigned int index = 0;

	list_for_each(table, c->source->settings)
		for (const struct setting *setting = *table; setting->name; setting++)
			if (g_str_equal(setting->name, name))
				choices = g_strsplit(setting->choices, "|", -1);
	g_assert(choices);
	while (!case_is(c, name, choices[index]))
		index++;
	return index;
}

char *case_recording_key(const struct test_case *c)
{
	GString *key = g_string_new(c->source->name);

	list_for_each(table, c->source->settings)
		for (const struct setting *setting = *table; setting->name; setting++)
			g_string_append_printf(key, "\n%s", case_text(c, setting->name));
	return g_string_free(key, FALSE);
}
