/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/recording/cache.h"
#include "src/model/image.h"

/* What perf finds in /sys and /proc when it records on the virtual PMU. */

#define MOCK_PMU_TYPE 4242

/* Intel CPUs, by what their trace can do. The odd one is made up: its periods have gaps. */
#define PT_MODELS "skylake|broadwell|odd|hybrid"
enum pt_model {
	PT_MODEL_SKYLAKE,
	PT_MODEL_BROADWELL,
	PT_MODEL_ODD,
	PT_MODEL_HYBRID, /* a Skylake's trace, and two kinds of core */
};

struct mock_machine {
	enum arch arch;
	enum pt_model model;
	const char
		*paranoid; /* perf_event_paranoid; NULL leaves the kernel's settings as they are */
};

/* Links "sys" and VPMU_PROC_FOLDER in @folder to the trees of @machine, which @cache keeps. */
bool mock_sysfs_link(struct cache *cache, const char *folder, struct mock_machine machine,
		     GError **error);
