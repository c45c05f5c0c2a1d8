/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdint.h>

/* The names of the format's numbers, without their prefixes. NULL for a number that is unknown. */

const char *perf_record_name(uint64_t type);
const char *perf_feature_name(uint64_t bit);
const char *perf_sample_field_name(uint64_t bit);
const char *perf_read_field_name(uint64_t bit);
const char *perf_trace_name(uint64_t auxtrace_type);
