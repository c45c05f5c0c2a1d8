/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case.h"

/*
 * Golden files. Each has sections that start with "[name]", and each section holds what the rules
 * expect of a case, in one of the views of src/model/view.h. They guard the rules, not perf.
 */
struct goldens;

/* With @update, comparing stores what it is given instead. */
struct goldens *goldens_new(bool update);
void goldens_free(struct goldens *goldens);

/* Loads and checks the file, and sees that it has the section. @place is where the case stands. */
bool goldens_prepare(struct goldens *goldens, const struct expectation *expectation,
		     const char *place, GError **error);

/* Fails with the file, line and difference. Safe to call from several threads. */
bool goldens_compare(struct goldens *goldens, const struct expectation *expectation,
		     const GArray *events, const GArray *tids, GError **error);

/* Writes the files that an update has changed, and lists them on standard error. */
bool goldens_save(const struct goldens *goldens, GError **error);
