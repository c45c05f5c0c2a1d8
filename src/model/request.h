/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"
#include "src/model/image.h"

/* What a `perf record` of a trace asks for, and what perf-intel-pt(1) promises for it. */

enum trace_target {
	TARGET_COMMAND,
	TARGET_PER_THREAD,
	TARGET_ATTACHED,
	TARGET_CPU,
	TARGET_ALL_CPUS,
};

enum switch_flag {
	SWITCH_FLAG_NONE,
	SWITCH_FLAG_ON,
	SWITCH_FLAG_OFF,
	SWITCH_FLAG_ON_THEN_OFF,
	SWITCH_FLAG_OFF_THEN_ON,
};

/* Other events beside the trace, whose counters are read with each sample. */
enum companion {
	COMPANION_NONE,
	COMPANION_BREAKPOINT, /* on the function leaf */
	COMPANION_TOO_MANY,   /* more than any core has counters */
};

struct trace_request {
	enum arch arch; /* x86-64 has Intel PT, and arm64 CoreSight */
	enum trace_target target;
	enum switch_flag switch_flag;
	enum companion companion;
	const char *terms; /* of intel_pt, such as "cyc,mtc_period=6" */
	bool raw, sample_cpu, snapshot, pipe;
};

/* A file below the PMU's folder in sysfs, in whose hexadecimal value one of these bits must be set.
 */
struct capability {
	const char *file;
	uint64_t mask;
};

/* What the PMU says of itself. */
struct pt_capabilities {
	uint64_t mtc_periods, psb_periods; /* a bit for each; none without the feature */
	uint64_t nominal_ratio;
};

/* "intel_pt" or "cs_etm". */
const char *pmu_name(enum arch arch);

/* Fails on a term for which there is no rule. Appends what the terms need to @capabilities, if
 * given. */
bool terms_check(const char *terms, GArray *capabilities, GError **error);

/* The config that just @terms spell, which may be any of intel_pt's. */
bool terms_config(const char *terms, uint64_t *config, GError **error);

/* attr.config for intel_pt: the defaults that the PMU allows, and then the terms. */
uint64_t request_pt_config(const struct trace_request *request,
			   const struct pt_capabilities *capabilities);

bool request_is_per_cpu(const struct trace_request *request);
bool request_is_cpu_wide(const struct trace_request *request);

/* Whether perf turns switch records on by itself, to tell the threads in Intel PT apart. */
bool request_tracks_threads(const struct trace_request *request);

bool request_records_switches(const struct trace_request *request);

/* Whether perf must warn that it will not be able to decode user space. */
bool request_warns(const struct trace_request *request);
