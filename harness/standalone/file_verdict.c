// SPDX-License-Identifier: GPL-2.0-only
#include "harness/standalone/file_verdict.h"

#include <inttypes.h>

#include "harness/check.h"
#include "harness/home.h"
#include "harness/need.h"
#include "harness/standalone/crash_guard.h"
#include "harness/standalone/crosscheck.h"
#include "src/base/each.h"
#include "src/base/text.h"

/* Less than both of these is next to nothing. */
#define LEAST_PERCENT 10
#define LEAST_BRANCHES 30

static void print_line(FILE *out, const char *indent, const char *text)
{
	g_autofree char *printable = text_printable(text);

	fprintf(out, "%s%s\n", indent, printable);
}

static void print_lines(FILE *out, const char *indent, const GPtrArray *lines)
{
	ptr_array_for_each(const char, line, lines)
		print_line(out, indent, line);
}

static void print_defect(FILE *out, const struct defect *defect)
{
	fprintf(out, "  known defect %s: %s\n", defect->name, defect->summary);
}

static enum status judge_file(FILE *out, const struct file_checks *file)
{
	if (file->flaws->len)
		fputs("FAIL file   it is not sound\n", out);
	else
		fprintf(out, "%s file   it is sound\n", file->defect ? "XFAIL" : "PASS");
	print_lines(out, "  ", file->flaws);
	if (file->defect)
		print_defect(out, file->defect);
	return file->flaws->len ? STATUS_FAILED : STATUS_GREEN;
}

static enum status print_failure(FILE *out, const struct crosscheck *check)
{
	const char *witness = check->protocol->reader->name;

	fprintf(out, "FAIL --itrace=%s   ", check->letters);
	if (check->flaws->len)
		fprintf(out, "the trace is damaged, or the code is not what ran (by %s)\n",
			witness);
	else if (check->bad_end)
		print_line(out, "perf did not finish: ", check->bad_end);
	else
		fprintf(out, "perf differs from %s\n", witness);
	print_lines(out, "  ", check->flaws);
	list_for_each(line, check->flaws->len ? NULL : check->difference)
		print_line(out, "  ", *line);
	print_line(out, "  perf's samples: ", g_strchomp(check->command->str));
	return STATUS_FAILED;
}

static enum status skip_trace(FILE *out, const char *why)
{
	print_line(out, "SKIP trace   ", why);
	return STATUS_NOTHING_RAN;
}

static enum status print_outcome(FILE *out, const struct crosscheck *check, bool first)
{
	bool judged = check->percent >= LEAST_PERCENT ||
		      (check->percent && check->branches >= LEAST_BRANCHES);

	if (check->flaws->len || check->difference ||
	    (check->bad_end && !check->decoder_failed &&
	     !(g_str_has_prefix(check->bad_end, "exit") &&
	       perf_predates(check->perf, check->file->aux))))
		return print_failure(out, check);
	if (check->bad_end)
		return skip_trace(out, check->decoder_failed ? "OpenCSD gives up, in perf too" :
							       PERF_PREDATES);
	fprintf(out, "%s --itrace=%s   ",
		check->defects->len ? "XFAIL" :
		judged || !first    ? "PASS" :
				      "SKIP",
		check->letters);
	if (check->unreadable)
		fputs("this perf cannot decode such a file\n", out);
	else
		fprintf(out, "%" PRIu64 " branches and %" PRIu64 " ratios agree\n", check->branches,
			check->ratios);
	if (first)
		fprintf(out, "  %u%% of the trace is judged%s\n", check->percent,
			judged ? "" : ", which is too little for a verdict");
	if (check->unjudged)
		fprintf(out,
			"  %" PRIu64 " more of perf's samples lie in gaps, and are not judged\n",
			check->unjudged);
	ptr_array_for_each(const struct defect, defect, check->defects)
		if (!defects_have(check->given, defect))
			print_defect(out, defect);
	return judged || !first ? STATUS_GREEN : STATUS_NOTHING_RAN;
}

/* This defect mixes the CPUs, so it takes a comparison of its own. */
static bool may_be_all_on_cpu_zero(const struct crosscheck *check)
{
	const struct defect *defect = DEFECT(etm_raw_all_on_cpu_zero);

	return check->difference && !check->all_on_cpu_zero &&
	       defects_have(check->possible, defect) &&
	       defect->applies(&(struct sampler){ .info = check->info });
}

/* Under p, perf also shows the PSBs at which it and libipt can meet after a gap. Z spares an old
 * perf the times that it cannot find. */
static bool run_selection(struct crosscheck *check, char selection, GError **error)
{
	bool timeless = check->all_on_cpu_zero ||
			(check->info->new_config && perf_predates(check->perf, check->file->aux));

	check->letters = g_intern_string((char[]){ selection, 'p', timeless ? 'Z' : 0, 0 });
	return crosscheck_run(check, error);
}

static enum status judge_run(FILE *out, struct crosscheck *model, GPtrArray *shown, char selection,
			     GError **error)
{
	g_auto(Crosscheck) check = *model;
	enum status status;

	if (!run_selection(&check, selection, error))
		return STATUS_ERROR;
	if (may_be_all_on_cpu_zero(&check)) {
		crosscheck_clear(&check);
		model->all_on_cpu_zero = true;
		check = *model;
		if (!run_selection(&check, selection, error))
			return STATUS_ERROR;
	}
	if (check.all_on_cpu_zero)
		defects_add(check.defects, DEFECT(etm_raw_all_on_cpu_zero));
	if (selection == 'b')
		print_lines(out, "gap: ", check.gaps);
	status = print_outcome(out, &check, selection == 'b');
	if (check.stray_line)
		print_line(out, "  perf also printed: ", check.stray_line);
	fflush(out);
	ptr_array_for_each(const struct defect, defect, check.defects)
		defects_add(shown, defect);
	return status;
}

static enum status judge_trace(FILE *out, struct crosscheck model, const GPtrArray *allowed,
			       GPtrArray *shown, GError **error)
{
	g_autoptr(Needs) needs = needs_new(&(struct run_env){ model.perf, NULL });
	g_autoptr(GPtrArray) possible = g_ptr_array_copy((GPtrArray *)allowed, NULL, NULL);
	enum status status = STATUS_GREEN;
	g_autoptr(GError) refusal = NULL;
	struct trace_info info;
	const char *unmet;

	model.protocol = protocol_of_file(model.file->aux, &refusal);
	if (!model.protocol ||
	    !trace_file_rewind(model.file, model.protocol->reader, false, &refusal))
		return skip_trace(out, refusal->message);
	if (!model.file->queues->len)
		return skip_trace(out, "no trace was recorded");
	if (model.protocol->perf_uses_opencsd && perf_lacks_opencsd(model.perf))
		return skip_trace(out, "perf was built without OpenCSD; build it with CORESIGHT=1");
	unmet = needs_lacking(needs, "auxtrace recent-trace " DLFILTER_NEEDS);
	if (unmet)
		return skip_trace(out, unmet);
	fprintf(out, "perf %s ", model.perf->version_text);
	print_line(out, "at ", model.perf->path);
	fflush(out);
	info = model.protocol->reader->describe(model.file->aux);
	model.info = &info;
	model.given = shown;
	model.possible = possible;
	if (model.protocol->perf_uses_opencsd)
		crash_guard_install(model.file->aux->data->path);
	status = judge_run(out, &model, shown, 'b', error);
	/* A perf that has read the file has no defect that keeps it from that. */
	ptr_array_for_each(struct defect, defect, defects_all())
		if (defect->ending || defect->loses_code)
			g_ptr_array_remove(possible, defect);
	for (const char *selection = "cr"; *selection && status == STATUS_GREEN; selection++)
		status = judge_run(out, &model, shown, *selection, error);
	return status;
}

enum status file_verdict(FILE *out, const struct file_checks *checks, struct code_paths paths,
			 const struct perf *perf, const GPtrArray *possible, GPtrArray *shown,
			 GError **error)
{
	enum status status = judge_file(out, checks);
	g_autoptr(TraceFile) file = NULL;

	if (status != STATUS_GREEN || !checks->trace_type)
		return status;
	file = trace_file_open(checks->data->path, paths, error);
	return file && home_is_complete(error) ?
		       judge_trace(out, (struct crosscheck){ perf, file, .paths = paths }, possible,
				   shown, error) :
		       STATUS_ERROR;
}
