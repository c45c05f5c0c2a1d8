// SPDX-License-Identifier: GPL-2.0-only
#include "reports/markup.h"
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

void html_add_failure(GString *page, const struct result *result)
{
	const struct scene *scene = result->scene;
	g_autofree char *reason = result_explain(result);

	markup_add(page, "<h3><span class=\"chip %s\">%s</span> %s</h3>\n<p>%s</p>\n",
		   verdict_name(result->verdict), verdict_name(result->verdict), result->name,
		   reason);
	if (result->details->len) {
		g_string_append(page, "<pre>");
		ptr_array_for_each(const char, line, result->details)
			markup_add(page, "%s\n", line);
		g_string_append(page, "</pre>\n");
	}
	if (scene) {
		g_string_append(page, "<div class=\"trees\">");
		add_tree(page, "Expected", scene->expected, scene->first);
		add_tree(page, "Actual", scene->actual, scene->first);
		g_string_append(page, "</div>\n");
	}
	if (scene && scene->moments->len)
		html_add_plot(page, scene->moments);
	if (result->again)
		markup_add(page, "<p>Again: <code>%s</code></p>\n", result->again);
	if (result->files)
		markup_add(page, "<p>Files: <code>%s/</code></p>\n", result->files);
}
