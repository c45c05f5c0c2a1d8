// SPDX-License-Identifier: GPL-2.0-only
/* One page with no script and no link to elsewhere. It starts with what has changed. */
#include <string.h>

#include "reports/html_page.h"
#include "src/base/each.h"

extern const char style_sheet[];
__asm__(".pushsection .rodata\nstyle_sheet: .incbin \"reports/html.css\"\n.byte 0\n.popsection");

void html_add_run_name(const struct page *page, guint run)
{
	const struct results *results = page_run(page, run);

	if (page->runs->len > 1)
		markup_add(page->text, "%u · ", run + 1);
	if (results->label)
		markup_add(page->text, "%s", results->label);
	else
		markup_add(page->text, "perf %s", results->perf_version);
}

static void open_table(const struct page *page, const char *id, const char *title,
		       const char *corner)
{
	markup_add(page->text,
		   "<h2>%s</h2>\n<div class=\"wide\"><table id=\"%s\">\n<tr><th>%s</th>", title, id,
		   corner);
	for (guint run = 0; run < page->runs->len; run++) {
		g_string_append(page->text, "<th>");
		html_add_run_name(page, run);
		g_string_append(page->text, "</th>");
	}
	g_string_append(page->text, "</tr>\n");
}

void html_open_rows(const struct page *page, const char *id, const char *corner)
{
	markup_add(
		page->text,
		"<div class=\"wide\"><div class=\"rows\" id=\"%s\" style=\"--runs: %u\">\n<header><b>%s</b>",
		id, page->runs->len, corner);
	for (guint run = 0; run < page->runs->len; run++) {
		g_string_append(page->text, "<b>");
		html_add_run_name(page, run);
		g_string_append(page->text, "</b>");
	}
	g_string_append(page->text, "</header>\n");
}

static void add_standing(GString *text, const struct results *results)
{
	unsigned int red = results_count_red(results), ran = results_count_ran(results);

	if (red)
		markup_add(text, "<b class=\"chip fail\">%u %s</b>", red,
			   results->baseline ? "worse" : "red");
	else if (results->stopped || results->unmet || !results_count_judged(results))
		markup_add(text, "<b class=\"chip error\">%s</b>",
			   ran ? "incomplete" : "nothing ran");
	else
		markup_add(text, "<b class=\"chip pass\">%s</b>",
			   results->baseline ? "none worse" : "green");
	markup_add(text, " %u ran in %.1f s", ran, results->seconds);
	if (results->shard.count)
		markup_add(text, ", shard %d/%d", results->shard.index, results->shard.count);
}

static void add_fact(const struct page *page, const char *title, size_t member)
{
	bool known = false;

	for (guint run = 0; run < page->runs->len; run++)
		known |= G_STRUCT_MEMBER(const char *, page_run(page, run), member) != NULL;
	if (!known)
		return;
	markup_add(page->text, "<tr><th>%s</th>", title);
	for (guint run = 0; run < page->runs->len; run++)
		markup_add(page->text, "<td>%s</td>",
			   G_STRUCT_MEMBER(const char *, page_run(page, run), member) ?: "");
	g_string_append(page->text, "</tr>\n");
}

#define FACT(title, member)                             \
	{                                               \
		title, offsetof(struct results, member) \
	}

static void add_standings(const struct page *page)
{
	for (guint run = 0; run < page->runs->len; run++) {
		const struct results *results = page_run(page, run);
		const char *const remarks[] = { results->stopped, results->unmet, results->note };

		g_string_append(page->text, "<p class=\"standing\"><b>");
		html_add_run_name(page, run);
		g_string_append(page->text, "</b> ");
		add_standing(page->text, results);
		table_for_each(remark, remarks)
			if (*remark)
				markup_add(page->text, " <small>%s</small>", *remark);
		g_string_append(page->text, "</p>\n");
	}
}

static void add_runs(const struct page *page)
{
	static const struct {
		const char *title;
		size_t member;
	} facts[] = { FACT("perf", perf_version),  FACT("Path", perf_path),
		      FACT("Kernel", host.kernel), FACT("Machine", host.name),
		      FACT("CPU", host.cpu),	   FACT("Started", started),
		      FACT("Baseline", baseline) };

	open_table(page, "runs", page->runs->len > 1 ? "Runs" : "Run", "");
	table_for_each(fact, facts)
		add_fact(page, fact->title, fact->member);
	g_string_append(page->text, "</table></div>\n");
}

static void add_total(GString *text, const struct results *results, const char *source,
		      enum verdict verdict)
{
	unsigned int listed = results_count_listed(results, source, verdict),
		     others = results_count(results, source, verdict) - listed;
	const char *name = verdict_name(verdict);

	if (others)
		markup_add(text, "<span class=\"chip %s\">%u %s</span> ", name, others, name);
	if (listed)
		markup_add(text, "<span class=\"chip %s\">%u listed %s</span> ", name, listed,
			   name);
}

static void add_totals(const struct page *page)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new();

	ptr_array_for_each(const struct results, results, page->runs)
		results_list_sources(results, sources);
	open_table(page, "totals", "Totals by source", "Source");
	ptr_array_for_each(const char, source, sources) {
		markup_add(page->text, "<tr><th>%s <small>%s</small></th>", source,
			   source_caveat(source) ?: "");
		for (guint run = 0; run < page->runs->len; run++) {
			g_string_append(page->text, "<td>");
			table_for_each(verdict, verdict_columns)
				add_total(page->text, page_run(page, run), source, *verdict);
			g_string_append(page->text, "</td>");
		}
		g_string_append(page->text, "</tr>\n");
	}
	g_string_append(page->text, "</table></div>\n");
}

static void add_failures(const struct page *page, guint run)
{
	bool first = true;

	ptr_array_for_each(const struct result, result, page_run(page, run)->cases) {
		if (!result_needs_attention(result))
			continue;
		if (first) {
			g_string_append(page->text, "<h2>Failures of ");
			html_add_run_name(page, run);
			g_string_append(page->text, "</h2>\n");
		}
		first = false;
		markup_add(page->text, "<section class=\"%s\" id=\"%u-%s\">\n",
			   verdict_name(result->verdict), run + 1, result->name);
		html_add_failure(page->text, result);
		g_string_append(page->text, "</section>\n");
	}
}

static char *render(const GPtrArray *runs)
{
	g_autoptr(GPtrArray) indexes =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	g_autoptr(GTree) names = g_tree_new((GCompareFunc)g_strcmp0);
	struct page page = { g_string_new(NULL), runs, indexes, names };

	ptr_array_for_each(const struct results, results, runs) {
		g_ptr_array_add(indexes, results_index(results));
		ptr_array_for_each(const struct result, result, results->cases)
			g_tree_insert(names, result->name, NULL);
	}
	g_string_printf(
		page.text,
		"<!DOCTYPE html>\n" MARKUP_STAMP "\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<title>perfvet</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n<body>\n<h1>perfvet</h1>\n",
		style_sheet);
	add_standings(&page);
	for (guint run = 0; run < runs->len; run++)
		add_failures(&page, run);
	html_add_defects(&page);
	html_add_topics(&page);
	add_totals(&page);
	add_runs(&page);
	return g_string_free(g_string_append(page.text, "</body>\n</html>\n"), FALSE);
}

static const struct markup html_markup = { "report.html", true, render };
REGISTER(markups, html_markup);
