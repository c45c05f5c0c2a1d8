// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/comparison.h"

#include "harness/recording/capture.h"
#include "src/base/each.h"
#include "src/model/compare.h"

static bool read_reference(struct comparison *comparison, GError **error)
{
	const struct audit *audit = &comparison->context.recording->audit;
	g_autoptr(GArray) events = events_new();
	g_auto(Match) match = { 0 };

	if (!comparison->check->ask_reference) {
		comparison->audit = (struct audit){ audit->witness, g_strdupv(audit->difference) };
		return true;
	}
	comparison->audit.witness = "our own reading of the file";
	if (!comparison->check->ask_perf)
		return true;
	if (!comparison->check->ask_reference(&comparison->context, events, error))
		return false;
	if (!expected_match(comparison->check, &comparison->context, comparison->possible, events,
			    &match))
		comparison->audit.difference = streams_explain(match.expected, events);
	return true;
}

/* A golden file holds a whole run, and cannot foretell what a trace unit loses of it. */
static bool has_gap(const struct recording *recording)
{
	return recording->capture && capture_has_gaps(recording->capture);
}

struct version comparison_version(const struct comparison *comparison, const struct defect *defect)
{
	struct version recorder = comparison->context.recording->recorder;

	if (defect->area == AREA_KERNEL)
		return comparison->context.recording->kernel;
	return defect->in_recorder && recorder.major ? recorder : comparison->judge->perf->version;
}

struct comparison *comparison_new(const struct judge *judge, const struct test_case *c,
				  const struct recording *recording, const struct check *check)
{
	struct comparison *comparison = g_new(struct comparison, 1);

	*comparison = (struct comparison){ judge,
					   check,
					   { c, recording, judge->perf, g_string_new(NULL) },
					   g_ptr_array_new(),
					   .got = events_new() };
	ptr_array_for_each(struct defect, defect, defects_all())
		if (defect_is_in(defect, comparison_version(comparison, defect)))
			g_ptr_array_add(comparison->possible, defect);
	for (guint i = 0; judge->known && i < judge->known->allowed->len; i++)
		defects_add(comparison->possible, judge->known->allowed->pdata[i]);
	return comparison;
}

bool comparison_make(struct comparison *comparison, const struct expectation *expectation,
		     GError **error)
{
	const struct check *check = comparison->check;
	struct check_context *context = &comparison->context;
	const struct recording *recording = context->recording;

	comparison->right = expected_without_defects(check, context, error);
	if (!comparison->right ||
	    !(check->ask_perf ? check->ask_perf(context, comparison->got, error) :
				check->ask_reference(context, comparison->got, error)) ||
	    !read_reference(comparison, error))
		return false;
	comparison_waive(comparison, 0);
	/* What a live case expects can rest on the file, so a wrong file excuses the golden one. */
	return !expectation->golden_path || comparison->audit.difference || has_gap(recording) ||
	       goldens_compare(comparison->judge->goldens, expectation, comparison->right,
			       recording->tids, error);
}

void comparison_free(struct comparison *comparison)
{
	g_clear_pointer(&comparison->context.child, child_free);
	g_free(comparison->context.layout_mismatch);
	g_ptr_array_unref(comparison->possible);
	g_clear_pointer(&comparison->right, g_array_unref);
	g_array_unref(comparison->got);
	match_clear(&comparison->match);
	g_strfreev(comparison->audit.difference);
	g_strfreev(comparison->context.args);
	g_string_free(comparison->context.commands, TRUE);
	g_clear_pointer(&comparison->sides.right, g_array_unref);
	g_clear_pointer(&comparison->sides.wrong, g_array_unref);
	g_clear_pointer(&comparison->sides.defects, g_ptr_array_unref);
	g_free(comparison);
}

static bool predict_among(struct comparison *comparison, const GPtrArray *others,
			  const struct defect *defect)
{
	g_autoptr(GPtrArray) defects = g_ptr_array_copy((GPtrArray *)others, NULL, NULL);
	g_autoptr(GArray) right = NULL, wrong = NULL;

	defects_add(defects, defect);
	wrong = expected_with(comparison->check, &comparison->context, defects);
	g_ptr_array_remove(defects, (void *)defect);
	right = expected_with(comparison->check, &comparison->context, defects);
	/* The message of a bad end is a pattern, which need not match itself. */
	if (events_bad_end(right) && events_bad_end(wrong) ?
		    events_bad_end(right)->message == events_bad_end(wrong)->message :
		    expected_holds(comparison->check, &comparison->context, defects, wrong))
		return false;
	comparison->sides = (struct sides){ g_steal_pointer(&right), g_steal_pointer(&wrong),
					    g_ptr_array_new() };
	defects_add(comparison->sides.defects, defect);
	return true;
}

/* It may show only alone, or only beside those of a release that has it. */
bool comparison_predict(struct comparison *comparison, const struct defect *defect)
{
	g_autoptr(GArray) right =
		expected_without_defects(comparison->check, &comparison->context, NULL);
	g_autoptr(GPtrArray) none = g_ptr_array_new(), of_release = NULL;
	struct version seen = { 0 };

	version_parse(defect->seen_in, &seen);
	of_release = defects_of(seen);
	return right && (predict_among(comparison,
				       comparison->match.defects ?: comparison->possible, defect) ||
			 predict_among(comparison, none, defect) ||
			 predict_among(comparison, of_release, defect));
}

bool comparison_single_out(struct comparison *comparison, const GPtrArray *strict)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new(), others = g_ptr_array_new();
	g_auto(Match) match = { 0 };

	ptr_array_for_each(const struct defect, defect, comparison->match.defects)
		defects_add(defects_have(strict, defect) ? shown : others, defect);
	if (!shown->len || expected_match(comparison->check, &comparison->context, others,
					  comparison->got, &match))
		return false;
	match_clear(&comparison->match);
	comparison->match = match;
	match = (struct match){ 0 };
	comparison->sides.right = expected_with(comparison->check, &comparison->context, others);
	comparison->sides.defects = g_steal_pointer(&shown);
	return true;
}

/* Past the first difference, perf is taken to have all the defects of its version. */
static GArray *expected_of_stock(const struct comparison *comparison)
{
	g_autoptr(GArray) matched = expected_with(comparison->check, &comparison->context,
						  comparison->match.defects),
			  stock = expected_with(comparison->check, &comparison->context,
						comparison->possible);

	return g_array_ref(
		comparison->match.matches ||
				streams_first_difference(stock, comparison->got) <
					streams_first_difference(matched, comparison->got) ?
			matched :
			stock);
}

void comparison_find_sides(struct comparison *comparison)
{
	struct sides *sides = &comparison->sides;

	if (!sides->right)
		sides->right = expected_of_stock(comparison);
	if (!sides->wrong)
		sides->wrong = g_array_ref(comparison->got);
}

bool comparison_waive(struct comparison *comparison, unsigned int waived)
{
	comparison->context.waived = waived;
	return expected_match(comparison->check, &comparison->context, comparison->possible,
			      comparison->got, &comparison->match);
}

static bool matches_without(const struct comparison *comparison, unsigned int waived)
{
	struct check_context context = comparison->context;
	g_auto(Match) match = { 0 };

	context.waived = waived;
	return expected_match(comparison->check, &context, comparison->possible, comparison->got,
			      &match);
}

unsigned int comparison_broken_rules(const struct comparison *comparison)
{
	unsigned int rules = 0;

	pinned_for_each(rule, PINNED_ALL)
		if (!matches_without(comparison, PINNED_ALL & ~rule))
			rules |= rule;
	/* Where two rules bear on the same samples, waiving either may hide the change. */
	if (matches_without(comparison, rules))
		return rules;
	return matches_without(comparison, rules | comparison->context.c->pinned) ?
		       (rules | comparison->context.c->pinned) & ~(unsigned int)PINNED_LAYOUT :
		       PINNED_ALL & ~PINNED_LAYOUT;
}

GPtrArray *comparison_unexpected_defects(const struct comparison *comparison)
{
	ptr_array_for_each(const struct defect, defect, defects_all()) {
		struct version fix = defect_fix(defect, (struct version){ 0 }), stable = { 0 };
		g_autoptr(GPtrArray) guesses =
			g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

		if (defects_have(comparison->possible, defect))
			continue;
		/* It has come back alone, or perf is really the release before the fix, or a stable
		 * one. */
		fix.kind = VERSION_CANDIDATE;
		version_parse(defect->backports ?: "", &stable);
		g_ptr_array_add(guesses, g_ptr_array_copy(comparison->match.defects, NULL, NULL));
		g_ptr_array_add(guesses, g_ptr_array_copy(comparison->possible, NULL, NULL));
		g_ptr_array_add(guesses, defects_of(version_earliest(fix)));
		g_ptr_array_add(guesses, defects_of(stable));
		ptr_array_for_each(GPtrArray, guess, guesses) {
			defects_add(guess, defect);
			if (!expected_holds(comparison->check, &comparison->context, guess,
					    comparison->got))
				continue;
			ptr_array_for_each(void, expected, comparison->possible)
				g_ptr_array_remove(guess, expected);
			return g_ptr_array_ref(guess);
		}
	}
	return NULL;
}
