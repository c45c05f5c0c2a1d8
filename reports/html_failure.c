// SPDX-License-Identifier: GPL-2.0-only
#include "reports/html_page.h"
#include "src/base/each.h"

static void add_tree(GString *page, const char *title, const GPtrArray *rows, int first)
{
	markup_add(page, "<div><h4>%s</h4><pre>", title);
	for (guint i = 0; i < rows->len; i++)
		markup_add(page, (int)i == first ? "<mark>%s</mark>\n" : "%s\n",
			   (const char *)rows->pdata[i]);
	if (first >= (int)rows->len)
		g_string_append(page, "<mark>(nothing)</mark>\n");
	g_string_append(page, "</pre></div>");
}

void html_add_view(GString *page, const struct failure_view *view, const char *left,
		   const char *right)
{
	g_string_append(page, "<div class=\"trees\">");
	add_tree(page, left, view->expected, view->first);
	add_tree(page, right, view->actual, view->first);
	g_string_append(page, "</div>\n");
}

static void add_lines(GString *page, const GPtrArray *lines)
{
	g_string_append(page, "<pre>");
	ptr_array_for_each(const char, line, lines)
		markup_add(page, "%s\n", line);
	g_string_append(page, "</pre>");
}

void html_add_failure(GString *page, const struct result *result)
{
	const struct failure_view *view = result->view;
	g_autofree char *reason = result_explain(result);

	markup_add(page, "<h3><span class=\"chip %s\">%s</span> %s</h3>\n<p>%s</p>\n",
		   verdict_name(result->verdict), verdict_name(result->verdict), result->name,
		   reason);
	g_string_append(page, result->console->len ?
				      "<div class=\"trees\"><div><h4>What perfvet found</h4>" :
				      "");
	if (result->details->len)
		add_lines(page, result->details);
	if (result->console->len) {
		g_string_append(page, "</div><div class=\"console\"><h4>The guest's console</h4>");
		add_lines(page, result->console);
		g_string_append(page, "</div></div>\n");
	}
	if (view)
		html_add_view(page, view, "Expected", "Actual");
	if (view && view->points->len)
		html_add_plot(page, view->points);
	if (result->again)
		markup_add(page, "<p>Again: <code>%s</code></p>\n", result->again);
	if (result->files)
		markup_add(page, "<p>Files: <code>%s/</code></p>\n", result->files);
}
