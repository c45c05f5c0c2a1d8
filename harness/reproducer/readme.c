// SPDX-License-Identifier: GPL-2.0-only
#include "harness/reproducer/reproducer.h"
#include "harness/reproducer/side_by_side.h"
#include "harness/run/comparison.h"
#include "src/base/each.h"
#include "src/base/text.h"

static void add_paragraph(GString *text, const char *words)
{
	g_autofree char *lines = text_wrap(words, 0);

	g_string_append_printf(text, "\n%s", lines);
}

static void add_finding(GString *text, const struct reproducer *reproducer)
{
	const struct case_outcome *outcome = reproducer->outcome;
	const GPtrArray *defects = outcome->comparison ? outcome->comparison->sides.defects : NULL;
	g_autofree char *origin = g_strdup_printf(
		"This folder is from perfvet's case %s (%s), on perf %s. What must hold: %s",
		outcome->c->name,
		source_caveat(outcome->c->source->name) ?: "recorded on a real machine",
		reproducer->perf->version_text, outcome->c->about);

	for (guint i = 0; defects && i < defects->len; i++) {
		g_autofree char *about = defect_describe(defects->pdata[i]);

		g_string_append_printf(text, "%s%s", i ? "\n" : "", about);
	}
	if (!defects)
		g_string_append_printf(text, "%s: %s\n", outcome->c->name,
				       outcome->result->reason ?: "perf is right");
	for (guint i = 0; !defects && i < outcome->result->details->len; i++)
		g_string_append_printf(text, "  %s\n", (char *)outcome->result->details->pdata[i]);
	add_paragraph(text, origin);
}

static void add_usage(GString *text, const struct reproducer *reproducer)
{
	static const char *const verdicts[] = {
		[JUDGES_NOTHING] =
			"No script can repeat this with perf alone, so reproduce.sh exits with 125. The case must be run again with perfvet.",
		[JUDGES_CHANGE] =
			"It tells whether that perf prints just what stdout.txt has. If it does not, the script exits with 125, and it takes perfvet to tell whether the new output is right.",
		[JUDGES_FULLY] =
			"It exits with 1 if that perf has the fault, with 0 if it has not, and with 125 if it cannot tell. It needs only sh and that perf.",
	};

	if (reproducer->judges)
		g_string_append(text, "\nTo try a perf:\n\n  PERF=/path/to/perf sh reproduce.sh\n");
	add_paragraph(text, verdicts[reproducer->judges]);
	if (reproducer->judges && reproducer->rerecords)
		add_paragraph(
			text,
			"The script makes a new recording, new.data, so it needs perf_event_open() and a folder that it may write to.");
	if (reproducer->judges && reproducer->outcome->c->source->protocol == &etm_protocol)
		add_paragraph(text, "perf must be built with OpenCSD, on any architecture.");
}

char *reproducer_readme(const struct reproducer *reproducer)
{
	GString *text = g_string_new(NULL);
	g_autofree char *sides = reproducer->expected ?
					 lines_side_by_side(reproducer->expected, reproducer->got) :
					 NULL;

	add_finding(text, reproducer);
	if (sides)
		g_string_append_printf(text, "\n%s", sides);
	add_usage(text, reproducer);
	if (sides)
		add_paragraph(
			text,
			reproducer->in_perf_text ?
				"expected.txt and got.txt have the right and the wrong lines of `perf script`, without the columns that are of no account here. A..B is the range in which a time must lie, and a line with '?' may be left out." :
				"expected.txt and got.txt have the right and the wrong result, in perfvet's words.");
	add_paragraph(
		text,
		"perf.data is the recording, and commands.sh has the calls that perfvet made. Most other files are the programs that these need, and what perf printed.");
	return g_string_free(text, FALSE);
}
