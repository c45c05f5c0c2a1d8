// SPDX-License-Identifier: GPL-2.0-only
/* The topics as rows against the runs. Each unfolds to its cases, and the green ones are folded
 * away together. */
#include <string.h>

#include "reports/html_page.h"
#include "src/base/each.h"

/* The names from @first to before @end. */
struct topic {
	GTreeNode *first, *end;
};

#define topic_for_each(node, topic) \
	for (GTreeNode *node = (topic)->first; node != (topic)->end; node = g_tree_node_next(node))

static struct topic topic_from(GTreeNode *first)
{
	const char *name = g_tree_node_key(first);
	struct topic topic = { first, first };

	while (topic.end && !strncmp(g_tree_node_key(topic.end), name, strcspn(name, ".") + 1))
		topic.end = g_tree_node_next(topic.end);
	return topic;
}

static bool needs_attention(const struct page *page, const char *name)
{
	for (guint run = 0; run < page->runs->len; run++)
		if (page_result(page, run, name) &&
		    result_needs_attention(page_result(page, run, name)))
			return true;
	return false;
}

static bool is_green(const struct page *page, const struct topic *topic)
{
	topic_for_each(node, topic) if (needs_attention(page, g_tree_node_key(node))) return false;
	return true;
}

static void add_counts(const struct page *page, guint run, const struct topic *topic)
{
	unsigned int counts[VERDICT_COUNT] = { 0 };

	topic_for_each(node, topic)
	{
		const struct result *result = page_result(page, run, g_tree_node_key(node));

		if (result)
			counts[result->verdict]++;
	}
	g_string_append(page->text, "<span>");
	table_for_each(verdict, verdict_columns)
		if (counts[*verdict])
			markup_add(page->text, "<span class=\"chip %s\">%u %s</span> ",
				   verdict_name(*verdict), counts[*verdict],
				   verdict_name(*verdict));
	g_string_append(page->text, "</span>");
}

static void add_verdict(GString *text, guint run, const struct result *result)
{
	const char *verdict = verdict_name(result->verdict);
	g_autofree char *reason = result_explain(result);

	markup_add(text, "<a class=\"chip %s\" title=\"%s\"", verdict, reason);
	if (result_needs_attention(result))
		markup_add(text, " href=\"#%u-%s\"", run + 1, result->name);
	markup_add(text, ">%s</a>", verdict);
}

static void add_case(const struct page *page, const char *name)
{
	markup_add(page->text, "<div><span>%s</span>", name);
	for (guint run = 0; run < page->runs->len; run++) {
		g_string_append(page->text, "<span>");
		if (page_result(page, run, name))
			add_verdict(page->text, run, page_result(page, run, name));
		g_string_append(page->text, "</span>");
	}
	g_string_append(page->text, "</div>\n");
}

/* Its red cases come first. */
static void add_topic(const struct page *page, const struct topic *topic)
{
	const char *first = g_tree_node_key(topic->first);
	g_autofree char *name = g_strndup(first, strcspn(first, "."));

	markup_add(page->text, "<details><summary><span><b>%s</b></span>", name);
	for (guint run = 0; run < page->runs->len; run++)
		add_counts(page, run, topic);
	g_string_append(page->text, "</summary>\n");
	for (int red = 1; red >= 0; red--)
		topic_for_each(node, topic) if (needs_attention(page, g_tree_node_key(node)) == red)
			add_case(page, g_tree_node_key(node));
	g_string_append(page->text, "</details>\n");
}

static void add_rows(const struct page *page, const char *id, const GArray *topics)
{
	html_open_rows(page, id, "Topic");
	array_for_each(const struct topic, topic, topics)
		add_topic(page, topic);
	g_string_append(page->text, "</div></div>\n");
}

void html_add_topics(const struct page *page)
{
	g_autoptr(GArray) red = g_array_new(FALSE, FALSE, sizeof(struct topic)),
			  green = g_array_copy(red);

	for (GTreeNode *node = g_tree_node_first(page->names); node;) {
		struct topic topic = topic_from(node);

		g_array_append_vals(is_green(page, &topic) ? green : red, &topic, 1);
		node = topic.end;
	}
	g_string_append(page->text, "<h2>Topics</h2>\n");
	if (red->len)
		add_rows(page, "red-topics", red);
	if (!green->len)
		return;
	markup_add(page->text,
		   "<details id=\"folded\"><summary>%u topic%s without a failure</summary>\n",
		   green->len, green->len == 1 ? "" : "s");
	add_rows(page, "green-topics", green);
	g_string_append(page->text, "</details>\n");
}
