// SPDX-License-Identifier: GPL-2.0-only
/* Shows a known defect, or what one case finds, and writes its reproducer. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/cases/suite.h"
#include "harness/command.h"
#include "harness/home.h"
#include "harness/interrupt.h"
#include "harness/need.h"
#include "harness/reproducer/reproducer.h"
#include "harness/reproducer/side_by_side.h"
#include "harness/resources.h"
#include "harness/run/comparison.h"
#include "reports/format.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"
#include "src/base/manifest.h"
#include "src/base/text.h"

struct subject {
	const struct defect *defect; /* NULL: the case itself */
	struct test_case *c;	     /* NULL for a defect that has none */
	const char *out;
};

static struct test_case *case_named(const struct suite *suite, const char *name)
{
	ptr_array_for_each(struct test_case, c, suite->cases)
		if (!g_strcmp0(c->name, name))
			return c;
	return NULL;
}

static bool find_subject(const struct suite *suite, const char *name, struct subject *subject,
			 GError **error)
{
	g_autoptr(GPtrArray) names = defects_names();
	g_autofree char *nearest = NULL;

	subject->defect = defect_named(name);
	subject->c = case_named(suite, subject->defect ? subject->defect->example : name);
	if (subject->defect || subject->c)
		return true;
	for (guint i = 0; strchr(name, '.') && i < suite->cases->len; i++)
		g_ptr_array_add(names, ((struct test_case *)suite->cases->pdata[i])->name);
	nearest = text_nearest(name, names);
	return set_error(error, "no defect or case '%s'; the nearest are %s", name, nearest);
}

/* Only a folder that is empty, or an earlier one of ours, is written to. */
static bool check_folder(const char *out, GError **error)
{
	g_autoptr(GPtrArray) names = folder_list(out, NULL);
	g_autoptr(Manifest) manifest = manifest_open(out);

	if (!*out)
		return set_error(error, "--out needs a folder's name");
	if (names ? names->len && (manifest_is_empty(manifest) ||
				   !g_ptr_array_find_with_equal_func(names, "reproduce.sh",
								     g_str_equal, NULL)) :
		    !access(out, F_OK))
		return set_error(
			error,
			"%s: is neither empty nor a folder from `perfvet explain`; choose another --out",
			out);
	return true;
}

static bool write_folder(const struct reproducer *reproducer, const char *out, GError **error)
{
	g_autoptr(Manifest) manifest = manifest_open(out);

	if (!folder_files_may_write(reproducer->files, manifest, error))
		return false;
	manifest_remove_all(manifest);
	return folder_files_write(reproducer->files, out, error);
}

static void print_paragraph(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void print_paragraph(const char *format, ...)
{
	g_autofree char *text = NULL, *printable = NULL, *lines = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	printable = text_printable(text);
	lines = text_wrap(printable, 0);
	printf("\n%s", lines);
}

static void print_input(const struct test_case *c)
{
	g_autofree char *settings = case_describe_settings(c);

	print_paragraph("The input is the case %s (%s).", c->name, settings);
}

static void print_standing(const struct subject *subject, const struct case_outcome *outcome,
			   const struct perf *perf)
{
	const struct sides *sides = outcome->comparison ? &outcome->comparison->sides : NULL;
	bool wrong = case_outcome_is_wrong(outcome), known = sides && sides->defects;

	if (subject->defect && wrong && known)
		print_paragraph("perf %s has this defect.", perf->version_text);
	else if (subject->defect && outcome->result->verdict == VERDICT_XFAIL &&
		 defect_is_in(subject->defect, perf->version))
		print_paragraph(
			"perf %s does not show this defect here. Either it is fixed, or another one hides it (%s).",
			perf->version_text, outcome->result->reason);
	else if (subject->defect && !wrong)
		print_paragraph(
			"perf %s does not have this defect. The wrong side is what one that has it prints.",
			perf->version_text);
	else if (!wrong)
		print_paragraph("perf %s passes this case.", perf->version_text);
	else if (subject->defect)
		print_paragraph("perf %s is wrong here, but not in the way of this defect.",
				perf->version_text);
}

static enum status show(const struct subject *subject, const struct case_outcome *outcome,
			const struct perf *perf, GError **error)
{
	const GPtrArray *defects = outcome->comparison ? outcome->comparison->sides.defects : NULL;
	g_autoptr(Reproducer) reproducer = reproducer_new(outcome, perf);
	g_autofree char *sides = NULL, *out = text_printable(subject->out),
			*script = g_build_filename(out, "reproduce.sh", NULL),
			*command = text_shell_words((const char *[]){ "sh", script, NULL });

	for (guint i = 0; !subject->defect && defects && i < defects->len; i++) {
		g_autofree char *about = defect_describe(defects->pdata[i]);

		printf("%s%s", i ? "\n" : "", about);
	}
	if (!defects)
		console_format.add(stdout, 1, outcome->result);
	print_input(outcome->c);
	if (reproducer->expected && (defects || case_outcome_is_wrong(outcome))) {
		sides = lines_side_by_side(reproducer->expected, reproducer->got);
		printf("\n%s", sides);
	}
	print_standing(subject, outcome, perf);
	if (!write_folder(reproducer, subject->out, error))
		return STATUS_ERROR;
	printf("\nThe reproducer is in %s\n", out);
	if (reproducer->judges)
		printf("  try a perf on it:  PERF=./perf %s\n", command);
	if (subject->defect)
		printf("  run all its cases: perfvet run %s --perf ./perf\n",
		       subject->defect->name);
	return outcome->result->verdict == VERDICT_ERROR ? STATUS_ERROR : STATUS_GREEN;
}

static enum status judge_subject(const struct subject *subject, const struct judge *judge,
				 const struct run_env *env, GError **error)
{
	struct recording *recording = recording_new(cache_folder(env->cache), error);
	enum status status = STATUS_ERROR;

	if (recording && subject->c->source->record(subject->c, env, recording, error)) {
		g_autoptr(CaseOutcome) outcome =
			subject->defect ?
				judge_defect(judge, subject->c, recording, subject->defect) :
				judge_case(judge, subject->c, recording);

		if (outcome->result->verdict == VERDICT_SKIP) {
			set_error(error, "%s: %s", subject->c->name, outcome->result->reason);
			status = STATUS_NOTHING_RAN;
		} else if (!interrupt_pending(judge->perf->cancel_fd)) {
			status = show(subject, outcome, judge->perf, error);
		}
	}
	g_clear_pointer(&recording, recording_free);
	return status;
}

/* Prints what is known of a defect. Fails if there is no case that could show it here. */
static bool introduce(const struct subject *subject, struct needs *needs, GError **error)
{
	g_autofree char *about = subject->defect ? defect_describe(subject->defect) : NULL;
	const char *unmet;

	fputs(about ?: "", stdout);
	fflush(stdout);
	if (!subject->c)
		return set_error(error,
				 "no case can show this defect at will, so it has no reproducer");
	if (subject->c->source->in_guest)
		return set_error(
			error,
			"it takes a guest to show this: `perfvet run --kernel IMAGE --strict %s`",
			subject->c->name);
	unmet = needs_unmet(needs, subject->c);
	return !unmet || set_error(error, "the case %s %s", subject->c->name, unmet);
}

static enum status explain(const struct suite *suite, const struct subject *subject,
			   const char *program, int cancel_fd, GError **error)
{
	g_autoptr(Perf) perf = perf_open(program, PERF_DEFAULT_SECONDS, cancel_fd, error);
	g_autoptr(Cache) cache = perf ? cache_new(error) : NULL;
	struct run_env env = { perf, .cache = cache };
	g_autoptr(Needs) needs = needs_new(&env);

	if (!cache)
		return STATUS_ERROR;
	if (!introduce(subject, needs, error))
		return STATUS_NOTHING_RAN;
	return judge_subject(subject,
			     &(struct judge){ perf, suite->goldens, .strict = defects_all() }, &env,
			     error);
}

static enum status run(const struct command *command, char **argv, GError **error)
{
	g_autofree char *perf = NULL, *out = NULL;
	g_auto(GStrv) operands = NULL, folders = NULL;
	const GOptionEntry entries[] = {
		OPTION("perf", FILENAME, &perf, "The perf to try (default: the one in PATH)",
		       "PATH"),
		OPTION("out", FILENAME, &out, "The reproducer's folder (default: one in out)",
		       "DIR"),
		OPTION("cases", FILENAME_ARRAY, &folders, "Also the cases in DIR/cases", "DIR"),
		{ 0 },
	};
	g_autoptr(Suite) suite = NULL;
	struct subject subject;
	enum status status;
	int cancel_fd;

	if (!command_parse(command, entries, argv, &operands, error))
		return STATUS_ERROR;
	if (!operands || operands[1]) {
		set_error(
			error,
			"explain takes the name of one defect or case; `perfvet list --defects` has the defects");
		return STATUS_ERROR;
	}
	suite = suite_load(folders, false, error);
	if (!suite || !find_subject(suite, *operands, &subject, error))
		return STATUS_ERROR;
	/* A run would take a folder with the bare name of a case for its own. */
	subject.out = out =
		out ?: g_strconcat("out/", *operands, subject.defect ? "" : ".explained", NULL);
	if (!check_folder(out, error) || !home_is_complete(error) ||
	    !resources_claim(&(int){ 1 }, error))
		return STATUS_ERROR;
	cancel_fd = interrupt_hold();
	status = explain(suite, &subject, perf ?: "perf", cancel_fd, error);
	interrupt_release(cancel_fd);
	return status;
}

const struct command explain_command = {
	"explain", "DEFECT|CASE",
	"Show right against wrong, and write a reproducer that can be mailed.",
	"perfvet explain etm-br-is-return --perf ./perf\n"
	"perfvet explain cbr.sim-pt.skip-10 --out report",
	run
};
