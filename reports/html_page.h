/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/markup.h"

/* The HTML report, while it is written. Each run is a column. */
struct page {
	GString *text;
	const GPtrArray *runs;
	GPtrArray *indexes; /* of each run */
	GTree *names;	    /* of all runs' cases */
};

static inline const struct results *page_run(const struct page *page, guint run)
{
	return page->runs->pdata[run];
}

/* NULL if that run lacks the case. */
static inline const struct result *page_result(const struct page *page, guint run, const char *name)
{
	return g_hash_table_lookup(page->indexes->pdata[run], name);
}

void html_add_run_name(const struct page *page, guint run);

/* Opens a list of rows that unfold, with a heading for each run. */
void html_open_rows(const struct page *page, const char *id, const char *corner);

/* Its parts. */
void html_add_defects(const struct page *page);
void html_add_topics(const struct page *page);
void html_add_failure(GString *page, const struct result *result);
void html_add_view(GString *page, const struct failure_view *view, const char *left,
		   const char *right);
void html_add_plot(GString *page, const GArray *points);
