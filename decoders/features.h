/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/perf_data.h"

/* What the header's features say. A pipe has them only after a walk. Text is as the file has it. */

/* A feature that is one string, such as ARCH or CPUID. NULL if it is absent or empty. */
char *feature_string(const struct perf_data *data, enum perf_feature feature);

/* From file name to build id in hex: those of the feature and of HEADER_BUILD_ID records. */
GHashTable *feature_build_ids(const struct perf_data *data);
