// SPDX-License-Identifier: GPL-2.0-only
/* The report for people: failures as they happen, and then a summary. */
#include <string.h>
#include <unistd.h>

#include "reports/format.h"
#include "reports/tally.h"
#include "src/base/each.h"

#define RED "\033[1;31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"

/* @code, if @out is a terminal that wants colour. */
static const char *colour(FILE *out, const char *code)
{
	bool wanted = fileno(out) >= 0 && isatty(fileno(out)) &&
		      g_strcmp0(g_getenv("TERM"), "dumb") && !*(g_getenv("NO_COLOR") ?: "");

	return wanted ? code : "";
}

static void begin(FILE *out, const struct results *results)
{
	fprintf(out, "perf %s (%s), %u case%s", results->perf_version, results->perf_path,
		results->planned, results->planned == 1 ? "" : "s");
	if (results->shard.count)
		fprintf(out, ", shard %d/%d", results->shard.index, results->shard.count);
	fputc('\n', out);
}

static void add(FILE *out, unsigned int number, const struct result *result)
{
	enum verdict outcome = result_outcome(result);
	g_autofree char *reason = result_explain(result);

	if (result->since && !verdict_is_red(outcome))
		fprintf(out, "\nSTILL %s   %s\n", result->name, reason);
	if (!verdict_is_red(outcome))
		return;
	fprintf(out, "\n%s%s%s %s   %s\n", colour(out, RED),
		outcome == VERDICT_FAIL ? "FAIL" : "ERROR", colour(out, PLAIN), result->name,
		reason);
	format_details(out, "  ", result);
}

/* One line for each reason why cases skipped, with the number of those cases. */
static void list_skips(FILE *out, const struct results *results)
{
	g_autoptr(Tally) reasons = tally_new();

	ptr_array_for_each(const struct result, result, results->cases)
		if (result->verdict == VERDICT_SKIP && result->reason)
			tally_add(reasons, result->reason);
	array_for_each(const struct tally_row, row, reasons->rows)
		fprintf(out, "%4u skip   %s\n", row->count, row->text);
}

static void list_fixes(FILE *out, const struct results *results)
{
	g_autoptr(Tally) absent = tally_new();

	ptr_array_for_each(const struct result, result, results->cases)
		ptr_array_for_each(const char, defect, result->defects)
			if (result->verdict == VERDICT_XPASS)
				tally_add(absent, defect);
	array_for_each(const struct tally_row, row, absent->rows) {
		unsigned int showing = results_count_showing(results, row->text);

		if (showing)
			fprintf(out, "%4u xpass  right despite %s, which %u other case%s\n",
				row->count, row->text, showing,
				showing == 1 ? " still shows" : "s still show");
		else
			fprintf(out, "%4u xpass  fixed in this perf, for all cases here: %s\n",
				row->count, row->text);
	}
}

static void list_expected(FILE *out, const struct results *results)
{
	unsigned int failing = results_count_listed(results, NULL, VERDICT_XFAIL),
		     passing = results_count_listed(results, NULL, VERDICT_XPASS);
	unsigned int known = results_count(results, NULL, VERDICT_XFAIL) - failing;

	if (known)
		fprintf(out,
			"%4u xfail  known defects, each wrong in just the known way; see `perfvet list --defects`\n",
			known);
	if (failing)
		fprintf(out, "%4u xfail  listed as known\n", failing);
	list_fixes(out, results);
	if (passing)
		fprintf(out, "%4u xpass  listed as known, but right\n", passing);
}

static void end(FILE *out, const struct results *results)
{
	unsigned int failed = results_count(results, NULL, VERDICT_FAIL),
		     errors = results_count(results, NULL, VERDICT_ERROR);
	unsigned int ran = results_count_ran(results);
	bool red = results->stopped || results->unmet || results_count_red(results);

	fputc('\n', out);
	list_expected(out, results);
	list_skips(out, results);
	if (results_count(results, NULL, VERDICT_PASS) + failed + errors < results->cases->len)
		fputc('\n', out);
	format_totals(out, "", results);
	fputc('\n', out);
	if (results_lack_shards(results))
		fprintf(out, "Incomplete: %s.\n", results->stopped);
	else if (results->stopped)
		fprintf(out, "Stopped after %u of %u cases: %s.\n", results->cases->len,
			results->planned, results->stopped);
	if (!ran)
		fputs("Nothing ran.\n", out);
	else
		fprintf(out, "%s%u ran in %.1f s: %u failed, %u could not be judged.%s\n",
			colour(out, red ? RED : GREEN), ran, results->seconds, failed, errors,
			colour(out, PLAIN));
}

const struct format console_format = { "console", begin, add, end };
REGISTER(formats, console_format);
