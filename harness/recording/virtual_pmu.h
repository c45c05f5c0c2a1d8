/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/recording/mock_sysfs.h"
#include "src/sim/relay.h"

/* The mock's file name, in the folder vpmu/ARCH beside the program. */
#define VPMU_LIBRARY "perfvet-vpmu.so"

/*
 * Returns a folder with all that the mock needs to trace the relay workload in @space: the plan,
 * the chunks and, in "sys", a sysfs with the trace PMU. INJECT_SILENT_CPU silences CPU 0.
 */
const char *virtual_pmu_prepare(struct cache *cache, const struct space *space,
				enum injected_fault injected_fault, GError **error);

/* Fills @folder likewise for vpmu-tape. The last of @bursts is 0. */
bool virtual_pmu_prepare_tape(struct cache *cache, const char *folder, enum pt_model model,
			      bool privileged, const uint32_t *bursts, GError **error);

/* The variables that load the mock from @library_folder into perf, and show it @folder; without
 * one, it only probes. */
GStrv virtual_pmu_variables(const char *folder, const char *library_folder);
