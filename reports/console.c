// SPDX-License-Identifier: GPL-2.0-only
/* The report for people: failures as they happen, and then a summary. */
#include <unistd.h>

#include "reports/format.h"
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

static unsigned int count_reason(const struct results *results, const struct result *like)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result->verdict == like->verdict &&
			 !g_strcmp0(result->reason, like->reason);
	return count;
}

/* One line for each reason that cases with @verdict give, with the number of those cases. */
static void list_reasons(FILE *out, const struct results *results, enum verdict verdict)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

	ptr_array_for_each(const struct result, result, results->cases)
		if (result->verdict == verdict && result->reason &&
		    g_hash_table_add(listed, result->reason))
			fprintf(out, "%4u %-5s  %s\n", count_reason(results, result),
				verdict_name(verdict), result->reason);
}

static void end(FILE *out, const struct results *results)
{
	unsigned int failed = results_count(results, NULL, VERDICT_FAIL),
		     errors = results_count(results, NULL, VERDICT_ERROR);
	unsigned int known = results_count(results, NULL, VERDICT_XFAIL);
	unsigned int ran = results_count_ran(results);
	bool red = results->stopped || results_count_red(results);

	fputc('\n', out);
	if (known)
		fprintf(out,
			"%4u xfail  known defects, each wrong in just the known way; results.json names them\n",
			known);
	list_reasons(out, results, VERDICT_XPASS);
	list_reasons(out, results, VERDICT_SKIP);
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
