// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/virtual_pmu.h"

#include "harness/recording/capture.h"

#include "src/model/perf_format.h"

static bool write_file(const char *path, const void *bytes, gssize size, GError **error)
{
	return g_file_set_contents_full(path, bytes ?: "", size, G_FILE_SET_CONTENTS_NONE, 0666,
					error);
}

struct playback {
	struct cache *cache;
	const struct space *space;
	enum injected_fault injected_fault;
};

static bool write_chunks(const char *folder, const struct playback *playback,
			 const struct vpmu_plan *plan, GError **error)
{
	const GArray *expected_path =
		capture_expected_path(playback->space, playback->cache, error);
	uint64_t config = 0;

	if (!expected_path)
		return false;
	/* Each subset of the bits that matter. */
	do {
		for (enum vpmu_chunk chunk = 0; chunk < CHUNK_COUNT; chunk++) {
			g_autofree char *path = g_strdup_printf(VPMU_CHUNK_FILE, folder, chunk,
								(unsigned long long)config);
			g_autoptr(GBytes) bytes = relay_chunk(expected_path, playback->space, chunk,
							      config, playback->injected_fault);

			if (!write_file(path, g_bytes_get_data(bytes, NULL),
					(gssize)g_bytes_get_size(bytes), error))
				return false;
		}
		config = (config - plan->config_mask) & plan->config_mask;
	} while (config);
	return true;
}

static bool write_playback(const char *folder, const void *data, GError **error)
{
	const struct playback *playback = data;
	const struct mapping *code = &g_array_index(playback->space->mappings, struct mapping, 0);
	enum injected_fault injected_fault = playback->injected_fault;
	g_autofree char *path = g_build_filename(folder, VPMU_PLAN_FILE, NULL);
	bool coresight = code->image->arch == ARCH_ARM64;
	struct vpmu_plan plan = {
		.pmu_type = MOCK_PMU_TYPE,
		.is_coresight = coresight,
		.config_mask = coresight ? ETM_CONFIG_CONTEXTIDR | ETM_CONFIG_TIMESTAMP :
					   PT_CONFIG_TSC | PT_CONFIG_NORETCOMP,
		.silent_cpu = injected_fault == INJECT_SILENT_CPU ? 0 : VPMU_NO_CPU,
		.loses_elsewhere = injected_fault == INJECT_LOST_ELSEWHERE,
		.clock_runs_back = injected_fault == INJECT_CLOCK_BACK,
		.traces_on = injected_fault == INJECT_SWAPPED,
		.multiplexes = injected_fault != INJECT_NO_MULTIPLEXING,
		.code_start = code->start,
		.code_size = code->size,
		.code_offset = code->offset,
	};

	g_strlcpy(plan.code_path, code->image->path, sizeof(plan.code_path));
	if (injected_fault == INJECT_TRUNCATED)
		plan.aux_flags[CHUNK_BEFORE_FORK] = plan.aux_flags[CHUNK_ATTACHED] =
			PERF_AUX_FLAG_TRUNCATED;
	if (injected_fault == INJECT_LOST)
		plan.aux_flags[CHUNK_CHILD] = PERF_AUX_FLAG_TRUNCATED;
	return mock_sysfs_link(playback->cache, folder, (struct mock_machine){ code->image->arch },
			       error) &&
	       write_file(path, &plan, sizeof(plan), error) &&
	       write_chunks(folder, playback, &plan, error);
}

const char *virtual_pmu_prepare(struct cache *cache, const struct space *space,
				enum injected_fault injected_fault, GError **error)
{
	g_autofree char *name = g_strdup_printf("mock-%s-%d", arch_name(space_program(space)->arch),
						injected_fault);

	return cache_get_folder(cache, name, write_playback,
				&(struct playback){ cache, space, injected_fault }, error);
}

bool virtual_pmu_prepare_tape(struct cache *cache, const char *folder, enum pt_model model,
			      bool privileged, const uint32_t *bursts, GError **error)
{
	g_autofree char *path = g_build_filename(folder, VPMU_PLAN_FILE, NULL);
	struct vpmu_plan plan = { .pmu_type = MOCK_PMU_TYPE,
				  .plays_tape = true,
				  .unprivileged = !privileged };

	for (unsigned int i = 0; bursts[i]; i++)
		plan.bursts[i] = bursts[i];
	return mock_sysfs_link(cache, folder,
			       (struct mock_machine){ ARCH_X86_64, model, privileged ? "-1" : "2" },
			       error) &&
	       write_file(path, &plan, sizeof(plan), error);
}

static void add_in_front(GStrvBuilder *variables, const char *name, const char *value)
{
	const char *old = g_getenv(name);
	g_autofree char *variable =
		g_strconcat(name, "=", value, old && *old ? ":" : NULL, old, NULL);

	g_strv_builder_add(variables, variable);
}

GStrv virtual_pmu_variables(const char *folder, const char *library_folder)
{
	g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
	g_autofree char *plan = g_strconcat(VPMU_VARIABLE "=", folder, NULL),
			*sysfs = g_strconcat("SYSFS_PATH=", folder, "/sys", NULL);

	/* A path in LD_PRELOAD could hold no blank. */
	add_in_front(variables, "LD_LIBRARY_PATH", library_folder);
	add_in_front(variables, "LD_PRELOAD", VPMU_LIBRARY);
	g_strv_builder_add_many(variables, folder ? plan : VPMU_PROBE_VARIABLE "=1",
				folder ? sysfs : NULL, NULL);
	return g_strv_builder_end(variables);
}
