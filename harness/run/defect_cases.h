/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/suite.h"
#include "harness/run/scheduler.h"

/* A defect's name stands for its example, and for each case to which the rules say that it makes a
 * difference. */

/* Adds to @defects those that @patterns name. Returns the patterns, with their examples in their
 * place. */
GStrv defect_cases_examples(char *const *patterns, GPtrArray *defects, GError **error);

/* Adds their other cases among those of @selection to the @schedule, in the suite's order. That
 * takes their recordings. */
bool defect_cases_add(struct schedule *schedule, const struct suite *suite,
		      struct selection selection, const GPtrArray *defects, GError **error);
