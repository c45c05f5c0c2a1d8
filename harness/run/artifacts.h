/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/reproducer/reproducer.h"

/* The output folder, where a red case leaves a folder of its own, with a manifest. */

/* Makes the folder, and sees that results can be written to it. */
bool artifacts_open(const char *out, GError **error);

/* Removes what an earlier run kept for this case. */
void artifacts_discard(const char *out, const char *name);

/* Keeps the files of a reproducer, and notes the folder in the result. */
bool artifacts_keep(const char *out, const struct reproducer *reproducer, GError **error);
