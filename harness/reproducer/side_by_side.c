// SPDX-License-Identifier: GPL-2.0-only
#include "harness/reproducer/side_by_side.h"

#include <string.h>

#include "src/base/text.h"

#define LINES_BESIDE 3
#define MAX_COLUMN 56

guint lines_first_difference(const GPtrArray *right, const GPtrArray *wrong)
{
	guint index = 0;

	while (index < MIN(right->len, wrong->len) &&
	       g_str_equal(right->pdata[index], wrong->pdata[index]))
		index++;
	return index;
}

bool lines_are_equal(const GPtrArray *right, const GPtrArray *wrong)
{
	return lines_first_difference(right, wrong) == MAX(right->len, wrong->len);
}

/* A sample's callers go on its own line. */
static char *cell(const GPtrArray *lines, guint index)
{
	g_autofree char *line = g_strdup(index < lines->len  ? lines->pdata[index] :
					 index == lines->len ? "(end)" :
							       "");

	return text_printable(g_strdelimit(line, "\n\t", ' '));
}

char *lines_side_by_side(const GPtrArray *right, const GPtrArray *wrong)
{
	guint fault = lines_first_difference(right, wrong),
	      first = fault - MIN(fault, LINES_BESIDE),
	      end = MIN(fault + LINES_BESIDE, MAX(right->len, wrong->len)) + 1;
	GString *text = g_string_new(NULL);
	int width = (int)strlen("right");

	for (guint i = first; i < end; i++) {
		g_autofree char *line = cell(right, i);

		width = MAX(width, (int)strlen(line));
	}
	if (width <= MAX_COLUMN)
		g_string_printf(text, "  line  %-*s   wrong\n", width, "right");
	for (guint i = first; i < end; i++) {
		g_autofree char *a = cell(right, i), *b = cell(wrong, i);

		if (width <= MAX_COLUMN)
			g_string_append_printf(text, "%6u  %-*s %c %s\n", i + 1, width, a,
					       g_str_equal(a, b) ? ' ' : '|', b);
		else if (g_str_equal(a, b))
			g_string_append_printf(text, "%6u        %s\n", i + 1, a);
		else
			g_string_append_printf(text, "%6u  right %s\n        wrong %s\n", i + 1, a,
					       b);
	}
	return g_string_free(text, FALSE);
}
