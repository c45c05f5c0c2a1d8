/* SPDX-License-Identifier: GPL-2.0-only */
#include "harness/recording/mock_sysfs.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "harness/recording/board.h"
#include "src/base/error.h"
#include "src/sim/relay.h"

#define PMUS "bus/event_source/devices/"
#define UNITS "bus/coresight/devices/"

#define SYS "sys"

/* A file with @text, or with @target instead, a symbolic link. */
struct entry {
	const char *path, *text, *target;
};

static const struct entry common_entries[] = {
	{ "devices", .target = "/sys/devices" },
	{ "kernel", .target = "/sys/kernel" },
	{ PMUS "software", .target = "/sys/" PMUS "software" },
	{ PMUS "breakpoint", .target = "/sys/" PMUS "breakpoint" },
	{ PMUS "tracepoint", .target = "/sys/" PMUS "tracepoint" },
	{ 0 },
};

static const struct entry core_entries[] = { { PMUS "cpu/type", "4" }, { 0 } };
static const struct entry hybrid_entries[] = {
	{ PMUS "cpu_core/type", "4" },
	{ PMUS "cpu_core/cpus", "0" },
	{ PMUS "cpu_atom/type", "10" },
	{ PMUS "cpu_atom/cpus", "1" },
	{ 0 },
};

/* The capabilities of a Skylake server. */
#define PT PMUS "intel_pt/"
static const struct entry pt_entries[] = {
	{ PT "type", G_STRINGIFY(MOCK_PMU_TYPE) },
	{ PT BOARD_MOCK_FILE, "1" },
	{ PT "max_nonturbo_ratio", "20" },
	{ PT "format/pt", "config:0" },
	{ PT "format/cyc", "config:1" },
	{ PT "format/mtc", "config:9" },
	{ PT "format/tsc", "config:10" },
	{ PT "format/noretcomp", "config:11" },
	{ PT "format/branch", "config:13" },
	{ PT "format/mtc_period", "config:14-17" },
	{ PT "format/cyc_thresh", "config:19-22" },
	{ PT "format/psb_period", "config:24-27" },
	{ PT "format/pwr_evt", "config:4" },
	{ PT "format/fup_on_ptw", "config:5" },
	{ PT "format/ptw", "config:12" },
	{ PT "format/event", "config:31" },
	{ PT "format/notnt", "config:55" },
	{ PT "nr_addr_filters", "2" },
	{ PT "caps/mtc", "1" },
	{ PT "caps/mtc_periods", "249" },
	{ PT "caps/psb_cyc", "1" },
	{ PT "caps/psb_periods", "3f" },
	{ PT "caps/cycle_thresholds", "3fff" },
	{ PT "caps/topa_multiple_entries", "1" },
	{ 0 },
};
G_STATIC_ASSERT(RELAY_NOMINAL_RATIO == 20);

/* How the other models differ from that. */
static const struct entry model_entries[PT_MODEL_HYBRID + 1][5] = {
	[PT_MODEL_BROADWELL] = { { PT "caps/mtc", "0" },
				 { PT "caps/psb_cyc", "0" },
				 { PT "caps/topa_multiple_entries", "0" } },
	[PT_MODEL_ODD] = { { PT "caps/mtc_periods", "2d0" },
			   { PT "caps/psb_periods", "76" },
			   { PT "caps/event_trace", "1" } },
};

/* perf reads the kernel's symbols many times over, and would spend most of its time on the real
 * ones. */
static const struct entry symbol_entries[] = {
	{ "kallsyms", "ffffffff81000000 T _text\n"
		      "ffffffff81000000 T _stext\n"
		      "ffffffff81001000 T first\n"
		      "ffffffff81001040 t twin\n"
		      "ffffffff81001040 t twin_alias\n"
		      "ffffffff81001060 T twin\n"
		      "ffffffff81001090 T last\n"
		      "ffffffff810010a0 T _etext\n"
		      "ffffffff82000000 D variable\n"
		      "ffffffffc0001000 t in_module\t[module]\n"
		      "ffffffffc0001100 t endless\t[module]" },
	{ 0 },
};

static const struct entry sysctl_entries[] = {
	{ "sys/kernel/perf_event_mlock_kb", "516" },
	{ "sys/kernel/perf_event_max_sample_rate", "50" },
	{ "sys/kernel/kptr_restrict", "0" },
	{ 0 },
};

/* One description serves every CPU's unit. Through a funnel, each reaches two sinks. */
#define ETM PMUS "cs_etm/"
static const struct entry etm_entries[] = {
	{ ETM "type", G_STRINGIFY(MOCK_PMU_TYPE) },
	{ ETM BOARD_MOCK_FILE, "1" },
	{ ETM "format/contextid", "config:14" },
	{ ETM "format/contextid1", "config:14" },
	{ ETM "format/contextid2", "config:15" },
	{ ETM "format/timestamp", "config:28" },
	{ ETM "format/sinkid", "config2:0-31" },
	{ ETM "sinks/tmc_etf0", "0x1" },
	{ ETM "sinks/tmc_etr0", "0x2" },
	{ UNITS "etm/trcidr/trcidr0", "0x28000ea1" },
	{ UNITS "etm/trcidr/trcidr1", "0x4100f443" },
	{ UNITS "etm/trcidr/trcidr2", "0x488" },
	{ UNITS "etm/trcidr/trcidr8", "0x0" },
	{ UNITS "etm/mgmt/trcauthstatus", "0xcc" },
	{ UNITS "etm/mgmt/trcdevarch", "0x47704a13" },
	{ UNITS "etm/connections/out:0", .target = "../../funnel0" },
	{ UNITS "funnel0/connections/out:0", .target = "../../tmc_etf0" },
	{ UNITS "tmc_etf0/connections/out:0", .target = "../../tmc_etr0" },
	{ UNITS "tmc_etr0/enable_sink", "0" },
	{ 0 },
};

static bool make_entries(const char *folder, const char *tree, const struct entry *entries,
			 GError **error)
{
	for (const struct entry *entry = entries; entry->path; entry++) {
		g_autofree char *path = g_build_filename(folder, tree, entry->path, NULL),
				*parent = g_path_get_dirname(path);
		g_autofree char *line = g_strconcat(entry->text ?: "", "\n", NULL);

		if (g_mkdir_with_parents(parent, 0777) ||
		    (entry->target && symlink(entry->target, path)))
			return set_errno_error(error, path);
		if (entry->text && !g_file_set_contents_full(path, line, -1,
							     G_FILE_SET_CONTENTS_NONE, 0666, error))
			return false;
	}
	return true;
}

static bool make_sysfs(const char *folder, enum arch arch, GError **error)
{
	g_autofree char *lowest = g_strdup_printf("%d", RELAY_LOWEST_RATIO * RUN_BUS_MHZ * 1000),
			*highest = g_strdup_printf("%d", RELAY_HIGHEST_RATIO * RUN_BUS_MHZ * 1000);
	const struct entry frequencies[] = { { "bus/cpu/any/cpufreq/cpuinfo_min_freq", lowest },
					     { "bus/cpu/any/cpufreq/cpuinfo_max_freq", highest },
					     { 0 } };
	bool made = make_entries(folder, VPMU_PROC_FOLDER, symbol_entries, error) &&
		    make_entries(folder, SYS, common_entries, error) &&
		    make_entries(folder, SYS, frequencies, error) &&
		    make_entries(folder, SYS, arch == ARCH_ARM64 ? etm_entries : pt_entries, error);

	for (int cpu = 0; made && cpu < get_nprocs_conf(); cpu++) {
		g_autofree char *device = g_strdup_printf("bus/cpu/devices/cpu%d", cpu),
				*unit = g_strdup_printf(ETM "cpu%d", cpu);
		const struct entry links[] = { { device, .target = "../any" },
					       { arch == ARCH_ARM64 ? unit : NULL,
						 .target = "../../../coresight/devices/etm" },
					       { 0 } };

		made = make_entries(folder, SYS, links, error);
	}
	return made;
}

static bool make_trees(const char *folder, const void *data, GError **error)
{
	const struct mock_machine *machine = data;
	const struct entry paranoid[] = { { "sys/kernel/perf_event_paranoid", machine->paranoid },
					  { 0 } };

	return make_sysfs(folder, machine->arch, error) &&
	       make_entries(folder, SYS,
			    machine->model == PT_MODEL_HYBRID ? hybrid_entries : core_entries,
			    error) &&
	       make_entries(folder, SYS, model_entries[machine->model], error) &&
	       (!machine->paranoid ||
		(make_entries(folder, VPMU_PROC_FOLDER, sysctl_entries, error) &&
		 make_entries(folder, VPMU_PROC_FOLDER, paranoid, error)));
}

bool mock_sysfs_link(struct cache *cache, const char *folder, struct mock_machine machine,
		     GError **error)
{
	g_autofree char *name = g_strdup_printf("platform-%s-%d-%s", arch_name(machine.arch),
						machine.model, machine.paranoid ?: "");
	const char *tree = cache_get_folder(cache, name, make_trees, &machine, error);
	g_autofree char *sys = g_build_filename(tree, SYS, NULL),
			*proc = g_build_filename(tree, VPMU_PROC_FOLDER, NULL);
	const struct entry links[] = { { SYS, .target = sys },
				       { VPMU_PROC_FOLDER, .target = proc },
				       { 0 } };

	return tree && make_entries(folder, "", links, error);
}
