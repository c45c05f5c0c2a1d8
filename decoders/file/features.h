/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/file/perf_data.h"

/* What the header's features say. A pipe has them only after a walk. Text is as the file has it. */

#define FEATURE_MAX_WORDS (1U << 16) /* of the command line; the rest is passed over */

/* A feature that is one string, such as ARCH or CPUID. NULL if it is absent or empty. */
char *feature_string(const struct perf_data *data, enum perf_feature feature);

/* From file name to build id in hex: those of the feature and of HEADER_BUILD_ID records. */
GHashTable *feature_build_ids(const struct perf_data *data);

/* The words of perf's command line. There are none if the feature is absent. */
GStrv feature_command(const struct perf_data *data);

/* The name of each event, in the order of the attrs, for as many as EVENT_DESC describes. */
GStrv feature_event_names(const struct perf_data *data);

/* For each attr, the index of its group's leader as an int, or -1 if it is in no group. */
GArray *feature_group_leaders(const struct perf_data *data);
