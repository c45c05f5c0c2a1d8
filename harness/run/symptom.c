// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/symptom.h"

#include <string.h>

#include "harness/check.h"
#include "harness/source.h"
#include "src/base/each.h"
#include "src/base/text.h"
#include "src/model/compare.h"

static void add_without_numbers(GString *text, const char *line)
{
	g_autoptr(GRegex) number =
		g_regex_new(" *\\b(0x[[:xdigit:]]+|\\d+)\\b", G_REGEX_RAW, 0, NULL);
	g_autofree char *rest = g_regex_replace_literal(number, line, -1, 0, "", 0, NULL);

	g_string_append_printf(text, "%s\n", rest);
}

/* Where context switches or multiplexing are recorded, the scheduler decides what differs first. */
static bool depends_on_scheduling(const struct test_case *c)
{
	array_for_each(const struct expectation, expectation, c->expectations)
		if (g_str_equal(expectation->check->name, "switches") ||
		    g_str_equal(expectation->check->name, "multiplexing"))
			return true;
	return false;
}

static void add_first_difference(GString *text, const struct result *result)
{
	ptr_array_for_each(const char, line, result->details)
		if (g_str_has_prefix(line, "  - ") || g_str_has_prefix(line, "  + "))
			add_without_numbers(text, line);
}

static char *describe_all(const GArray *events)
{
	GString *text = g_string_new(NULL);

	array_for_each(const struct event, event, events) {
		g_autofree char *line = event_describe(event, FIELDS_ALL & ~FIELDS_SYMBOLS);

		g_string_append_printf(text, "%s\n", line);
	}
	return g_string_free(text, FALSE);
}

const char *symptom_of(const struct test_case *c, const struct result *result, const GArray *got)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (result->failure == FAILURE_ABNORMAL) {
		g_string_append(text, result->reason);
	} else if (c->source->simulated) {
		g_autofree char *output = describe_all(got);

		g_string_append(text, output);
	} else {
		add_without_numbers(text, result->reason);
		if (!depends_on_scheduling(c))
			add_first_difference(text, result);
	}
	return text_digest(text->str, text->len);
}

/* Without perf's last words, which can hold paths and addresses. */
const char *symptom_of_recording(const char *failure)
{
	return text_digest(failure, strcspn(failure, ":"));
}

const char *symptom_of_kernel(const struct result *result)
{
	g_autoptr(GString) text = g_string_new(NULL);

	add_without_numbers(text, result->reason);
	return text_digest(text->str, text->len);
}

const char *symptom_join(const char *first, const char *second)
{
	g_autofree char *both = first && second ? g_strconcat(first, second, NULL) : NULL;

	return both ? text_digest(both, strlen(both)) : first ?: second;
}
