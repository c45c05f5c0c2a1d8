// SPDX-License-Identifier: GPL-2.0-only
/* JUnit XML, a suite for each source. It has no expected failure, so that is a pass with a note. */
#include <string.h>

#include "reports/markup.h"
#include "src/base/each.h"

static void add_case(GString *xml, const struct result *result)
{
	static const char *const elements[VERDICT_COUNT] = {
		[VERDICT_SKIP] = "skipped", [VERDICT_ERROR] = "error", [VERDICT_FAIL] = "failure"
	};
	enum verdict outcome = result_outcome(result);
	g_autofree char *reason = result_explain(result),
			*class = g_strndup(result->name,
					   (gsize)(strrchr(result->name, '.') - result->name));

	markup_add(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">", class,
		   result->name, result->seconds);
	if (elements[outcome])
		markup_add(xml, "<%s message=\"%s\">", elements[outcome], reason);
	else if (*reason)
		markup_add(xml, "<system-out>%s: %s\n", verdict_name(outcome), reason);
	ptr_array_for_each(const char, line, result->details)
		if (elements[outcome] || *reason)
			markup_add(xml, "%s\n", line);
	if (elements[outcome] && result->again)
		markup_add(xml, "again: %s\n", result->again);
	if (elements[outcome] && result->files)
		markup_add(xml, "files: %s/\n", result->files);
	if (elements[outcome] || *reason)
		markup_add(xml, "</%s>", elements[outcome] ?: "system-out");
	g_string_append(xml, "</testcase>\n");
}

static void add_suite(GString *xml, const struct results *results, const char *source)
{
	const char *const properties[][2] = { { "perf", results->perf_version },
					      { "kernel", results->host.kernel },
					      { "label", results->label },
					      { "caveat", source_caveat(source) },
					      { "note", results->note } };
	unsigned int count = 0;
	double seconds = 0;

	ptr_array_for_each(const struct result, result, results->cases) {
		count += result->source == source;
		seconds += result->source == source ? result->seconds : 0;
	}
	markup_add(
		xml,
		"  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n    <properties>",
		source, count, results_count_outcome(results, source, VERDICT_FAIL),
		results_count_outcome(results, source, VERDICT_ERROR),
		results_count_outcome(results, source, VERDICT_SKIP), seconds);
	table_for_each(property, properties)
		if ((*property)[1])
			markup_add(xml, "<property name=\"%s\" value=\"%s\"/>", (*property)[0],
				   (*property)[1]);
	g_string_append(xml, "</properties>\n");
	ptr_array_for_each(const struct result, result, results->cases)
		if (result->source == source)
			add_case(xml, result);
	g_string_append(xml, "  </testsuite>\n");
}

static char *render(const GPtrArray *runs)
{
	const struct results *results = runs->pdata[0];
	GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" MARKUP_STAMP
				    "\n<testsuites name=\"perfvet\">\n");
	g_autoptr(GPtrArray) sources = g_ptr_array_new();

	results_list_sources(results, sources);
	ptr_array_for_each(const char, source, sources)
		add_suite(xml, results, source);
	if (results->stopped) {
		g_autoptr(Results) stop = results_new();
		struct result *result = result_new(RUN_COMPLETE_CASE, "run");

		result_set(result, VERDICT_ERROR, "the run stopped early: %s", results->stopped);
		g_ptr_array_add(stop->cases, result);
		add_suite(xml, stop, result->source);
	}
	return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}

static const struct markup junit_markup = { "junit.xml", false, render };
REGISTER(markups, junit_markup);
