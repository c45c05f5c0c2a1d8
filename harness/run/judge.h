/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/golden.h"
#include "harness/cases/known.h"
#include "harness/check.h"
#include "reports/results.h"

/* Gives a case its verdict: the worst of all its checks, on all its recordings. */
struct judge {
	const struct perf *perf;
	struct goldens *goldens;

	struct known *known;	 /* may be NULL */
	const GPtrArray *strict; /* the defects that fail a case; may be NULL */
};

struct comparison;

struct case_outcome {
	const struct test_case *c;
	struct result *result;
	const struct recording *recording; /* that it rests on */
	GString *commands;
	struct comparison *comparison; /* of the check whose verdict stands; may be NULL */
	unsigned int used_arguments;   /* by any of its checks */
	bool timed_out;
	bool expects_nothing; /* of this recording, which is its error */
};

struct case_outcome *case_outcome_new(const struct test_case *c);
void case_outcome_free(struct case_outcome *outcome);

/* Whether perf has done something that nothing excuses. */
bool case_outcome_is_wrong(const struct case_outcome *outcome);

/* Whether @result is worse than @other. */
bool result_outweighs(const struct result *result, const struct result *other);

/* Judges @recording and those that follow it. The worst verdict stands. */
struct case_outcome *judge_case(const struct judge *judge, const struct test_case *c,
				const struct recording *recording);

/* Whether @defect would make a difference to any check of the case. perf is not asked. */
bool judge_concerns(const struct judge *judge, const struct test_case *c,
		    const struct recording *recording, const struct defect *defect);

/*
 * Judges only whether perf has @defect, whatever its version. If it has not, the wrong side of the
 * comparison is what the defect would give.
 */
struct case_outcome *judge_defect(const struct judge *judge, const struct test_case *c,
				  const struct recording *recording, const struct defect *defect);

typedef struct case_outcome CaseOutcome;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseOutcome, case_outcome_free)
