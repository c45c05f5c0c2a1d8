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

/* The period of instruction samples grows by one for so many branches of the trace. */
#define BRANCHES_PER_PERIOD 20000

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

static bool counts_instructions(const struct crosscheck *check)
{
	return *check->letters == 'i';
}

static void print_counts(FILE *out, const struct crosscheck *check)
{
	if (check->unreadable)
		fputs("this perf cannot decode such a file\n", out);
	else if (counts_instructions(check))
		fprintf(out, "%" PRIu64 " instruction samples agree\n", check->samples);
	else
		fprintf(out, "%" PRIu64 " branches and %" PRIu64 " ratios agree\n", check->samples,
			check->ratios);
}

static void print_shares(FILE *out, const struct crosscheck *check, bool judged)
{
	fprintf(out, "  %u%% of the trace is judged%s\n", check->percent,
		judged ? "" : ", which is too little for a verdict");
	if (judged)
		fprintf(out, "  threads are judged in %u%% of that, and times in %u%%\n",
			check->percent_threads, check->percent_times);
}

static enum status print_outcome(FILE *out, const struct crosscheck *check, bool first)
{
	bool judged = check->percent >= LEAST_PERCENT ||
		      (check->percent && check->samples >= LEAST_BRANCHES);

	if (check->flaws->len || check->difference ||
	    (check->bad_end && !check->decoder_failed &&
	     !(g_str_has_prefix(check->bad_end, "exit") &&
	       perf_predates(check->perf, check->file->aux))))
		return print_failure(out, check);
	if (check->bad_end)
		return skip_trace(out, check->decoder_failed ? "OpenCSD gives up, in perf too" :
							       PERF_PREDATES);
	fprintf(out, "%s --itrace=%s   ",
		check->defects->len						 ? "XFAIL" :
		(first ? judged : check->samples || !counts_instructions(check)) ? "PASS" :
										   "SKIP",
		check->letters);
	print_counts(out, check);
	if (first)
		print_shares(out, check, judged);
	if (check->unjudged)
		fprintf(out, "  %" PRIu64 " more of perf's samples lie %s, and are not judged\n",
			check->unjudged, counts_instructions(check) ? "after a gap" : "in gaps");
	ptr_array_for_each(const struct defect, defect, check->defects)
		if (!defects_have(check->given, defect))
			print_defect(out, defect);
	return judged || !first ? STATUS_GREEN : STATUS_NOTHING_RAN;
}

static bool has_low_modules(const struct trace_file *file)
{
	const struct region *text = sideband_kernel(file->sideband);

	array_for_each(const struct segment, segment, file->input.kernel->segments)
		if (text && file->input.kernel->is_kcore && segment->address < text->start)
			return true;
	return false;
}

/* Takes perf to have @defect, unless that has been tried or cannot be. */
static bool assume(const struct crosscheck *model, const struct defect **slot,
		   const struct defect *defect)
{
	if (*slot || !defects_have(model->possible, defect))
		return false;
	*slot = defect;
	return true;
}

/* Sets @model up for the next defect that needs a comparison of its own. Fails if none is left. */
static bool suspect_defect(struct crosscheck *model)
{
	const struct defect *mixes_cpus = DEFECT(etm_raw_all_on_cpu_zero);

	if (!model->protocol->perf_uses_opencsd)
		return false;
	return (mixes_cpus->applies(&(struct sampler){ .info = model->info }) &&
		assume(model, &model->all_on_cpu_zero, mixes_cpus)) ||
	       (has_low_modules(model->file) &&
		assume(model, &model->loses_low_modules, DEFECT(etm_low_modules_lost))) ||
	       (model->file->input.timed && sideband_replaces_code(model->file->sideband) &&
		assume(model, &model->last_mappings, DEFECT(etm_last_mappings)));
}

static void add_assumed_defects(struct crosscheck *check)
{
	const struct defect *const assumed[] = { check->all_on_cpu_zero, check->loses_low_modules,
						 check->last_mappings };

	table_for_each(defect, assumed)
		if (*defect)
			defects_add(check->defects, *defect);
}

/* Z spares an old perf the times that it cannot find. */
static bool run_selection(struct crosscheck *check, const char *selection, GError **error)
{
	bool timeless = check->all_on_cpu_zero ||
			(check->info->new_config && perf_predates(check->perf, check->file->aux));
	g_autofree char *letters = g_strconcat(selection, timeless ? "Z" : "", NULL);

	check->letters = g_intern_string(letters);
	return crosscheck_run(check, error);
}

/* The first run is that of all branches, and tells their number to @branches. */
static enum status judge_run(FILE *out, struct crosscheck *model, GPtrArray *shown,
			     const char *selection, uint64_t *branches, GError **error)
{
	g_auto(Crosscheck) check = *model;
	const struct crosscheck plain = *model;
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();
	enum status status;

	for (;;) {
		if (!run_selection(&check, selection, error))
			return STATUS_ERROR;
		if (!branches || !check.difference || !suspect_defect(model))
			break;
		crosscheck_clear(&check);
		check = *model;
	}
	add_assumed_defects(&check);
	/* If none of them explains it, the difference to show is that from the true reference. */
	if (branches && check.difference &&
	    (check.all_on_cpu_zero || check.loses_low_modules || check.last_mappings)) {
		g_ptr_array_extend(suspects, check.defects, NULL, NULL);
		crosscheck_clear(&check);
		check = *model = plain;
		if (!run_selection(&check, selection, error))
			return STATUS_ERROR;
	}
	if (branches) {
		*branches = check.samples + check.unjudged;
		print_lines(out, "gap: ", check.gaps);
	}
	status = print_outcome(out, &check, branches);
	ptr_array_for_each(const struct defect, defect, suspects)
		fprintf(out, "  the cause may be the known defect %s: %s\n", defect->name,
			defect->summary);
	if (check.stray_line)
		print_line(out, "  perf also printed: ", check.stray_line);
	fflush(out);
	ptr_array_for_each(const struct defect, defect, check.defects)
		defects_add(shown, defect);
	return status;
}

/* Under p, perf also shows the PSBs at which it and libipt can meet after a gap. */
static enum status judge_runs(FILE *out, struct crosscheck *model, GPtrArray *possible,
			      GPtrArray *shown, GError **error)
{
	uint64_t branches = 0;
	enum status status = judge_run(out, model, shown, "bp", &branches, error);
	g_autofree char *instructions =
		g_strdup_printf("i%" PRIu64 "i", 1 + branches / BRANCHES_PER_PERIOD);
	/* A snapshot ends anywhere, so there the count of instructions is not sure. */
	const char *const selections[] = { "cp", "rp",
					   model->info->overwritten ? NULL : instructions, NULL };

	/* A perf that has read the file has no defect that keeps it from that. */
	ptr_array_for_each(struct defect, defect, defects_all())
		if (defect->ending || defect->loses_code)
			g_ptr_array_remove(possible, defect);
	for (const char *const *next = selections; *next && status == STATUS_GREEN; next++)
		status = judge_run(out, model, shown, *next, NULL, error);
	return status;
}

static enum status judge_trace(FILE *out, struct crosscheck model, const GPtrArray *allowed,
			       GPtrArray *shown, GError **error)
{
	g_autoptr(Needs) needs = needs_new(&(struct run_env){ model.perf, NULL });
	g_autoptr(GPtrArray) possible = g_ptr_array_copy((GPtrArray *)allowed, NULL, NULL);
	g_autoptr(GError) refusal = NULL;
	struct trace_info info;
	const char *unmet;

	model.protocol = protocol_of_file(model.file->aux, &refusal);
	if (!model.protocol || !trace_file_rewind(model.file, model.protocol->reader, 0, &refusal))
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
	return judge_runs(out, &model, possible, shown, error);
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
