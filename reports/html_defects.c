// SPDX-License-Identifier: GPL-2.0-only
/* The known defects as rows against the runs. Each row unfolds to its right and wrong output. */
#include "reports/html_page.h"
#include "src/base/each.h"
#include "src/model/defect.h"

enum state {
	UNTRIED, /* none of its cases has run */
	ABSENT,
	PRESENT,
	FIXED,
	PARTLY_FIXED,
	NEW,
};

static const struct {
	const char *words, *verdict;
} states[] = {
	[UNTRIED] = { "not tried", "skip" },	      [ABSENT] = { "absent", "pass" },
	[PRESENT] = { "present", "xfail" },	      [FIXED] = { "fixed", "xpass" },
	[PARTLY_FIXED] = { "partly fixed", "xpass" }, [NEW] = { "new", "fail" },
};

static bool names(const struct result *result, const char *defect)
{
	return g_ptr_array_find(result->defects, defect, NULL);
}

/* Goes by the @cases that name the defect in any run, and by the state in the run @before. */
static enum state state_in(const struct page *page, guint run, const char *defect,
			   GHashTable *cases, enum state before)
{
	unsigned int showing = 0, lacking = 0, worse = 0, green = 0;
	bool was_absent = before == ABSENT || before == FIXED;

	ptr_array_for_each(const struct result, result, page_run(page, run)->cases) {
		bool named = names(result, defect);

		if (!g_hash_table_contains(cases, result->name))
			continue;
		lacking += named && result->verdict == VERDICT_XPASS;
		showing += named && result->verdict != VERDICT_XPASS;
		worse +=
			named && result->verdict == VERDICT_XFAIL && result->change == CHANGE_WORSE;
		green += result->verdict != VERDICT_SKIP && !verdict_is_red(result->verdict);
	}
	if (showing)
		return lacking ? PARTLY_FIXED : was_absent || worse == showing ? NEW : PRESENT;
	if (lacking || (green && before && before != ABSENT))
		return FIXED;
	return green ? ABSENT : UNTRIED;
}

/* What stands between backquotes is code. */
static void add_term(GString *page, const char *label, const char *text)
{
	g_auto(GStrv) parts = g_strsplit(text, "`", -1);

	markup_add(page, "<dt>%s<dd>", label);
	list_for_each(part, parts)
		markup_add(page, (part - parts) % 2 ? "<code>%s</code>" : "%s", *part);
}

static void add_text(const struct page *page, const struct defect *defect)
{
	const char *name = g_intern_string(defect->name);
	g_auto(GStrv) rows = defect_rows(defect);
	const struct failure_view *view = NULL;

	g_string_append(page->text, "<dl>");
	for (char **row = rows; *row; row += 2)
		add_term(page->text, row[0], row[1]);
	g_string_append(page->text, "</dl>\n");
	for (guint run = 0; defect->example && run < page->runs->len; run++) {
		const struct result *example = page_result(page, run, defect->example);

		if (example && example->view && names(example, name))
			view = example->view;
	}
	if (view)
		html_add_view(page->text, view, "Right", "Wrong");
	markup_add(page->text, "<p>More, and a reproducer: <code>perfvet explain %s</code></p>\n",
		   name);
}

/* Adds it only if it has @changed from one run to the next, or only if it has not. */
static void add_row(const struct page *page, const char *name, GHashTable *cases, bool changed)
{
	const struct defect *defect = defect_named(name);
	g_autoptr(GString) cells = g_string_new(NULL);
	enum state before = UNTRIED;
	bool has_news = false;

	for (guint run = 0; run < page->runs->len; run++) {
		enum state state = state_in(page, run, name, cases, before);

		markup_add(cells, "<span><span class=\"chip %s\">%s</span></span>",
			   states[state].verdict, states[state].words);
		has_news |= state >= FIXED;
		before = state ?: before;
	}
	if (has_news != changed)
		return;
	markup_add(page->text,
		   "<details id=\"%s\"><summary><span><b>%s</b> <small>%s</small></span>", name,
		   name, defect ? defect->summary : "");
	g_string_append_printf(page->text, "%s</summary>\n", cells->str);
	/* A later perfvet may have written the results, and know more defects. */
	if (defect)
		add_text(page, defect);
	g_string_append(page->text, "</details>\n");
}

static int by_name(const void *a, const void *b, void *unused)
{
	return g_strcmp0(a, b);
}

void html_add_defects(const struct page *page)
{
	g_autoptr(GTree) defects =
		g_tree_new_full(by_name, NULL, NULL, (GDestroyNotify)g_hash_table_unref);

	ptr_array_for_each(const struct results, results, page->runs)
		ptr_array_for_each(const struct result, result, results->cases)
			ptr_array_for_each(char, name, result->defects) {
				if (!g_tree_lookup(defects, name))
					g_tree_insert(defects, name,
						      g_hash_table_new(g_str_hash, g_str_equal));
				g_hash_table_add(g_tree_lookup(defects, name), result->name);
			}
	if (!g_tree_nnodes(defects))
		return;
	g_string_append(page->text, "<h2>Known defects</h2>\n");
	html_open_rows(page, "defects", "Defect");
	for (int changed = 1; changed >= 0; changed--)
		for (GTreeNode *node = g_tree_node_first(defects); node;
		     node = g_tree_node_next(node))
			add_row(page, g_tree_node_key(node), g_tree_node_value(node), changed);
	g_string_append(page->text, "</div></div>\n");
}
