/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/survey/survey.h"
#include "harness/one_file/crosscheck.h"

/* The known defects that keep perf from decoding a whole kind of file. */

/* The one that @check has run into, if any. @survey is of the same file. */
quirk_set obstacle_met(const struct crosscheck *check, const struct survey *survey);
