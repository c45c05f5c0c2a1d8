// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_names.h"

#include <glib.h>

#define NAME_IN(names, number) ((number) < G_N_ELEMENTS(names) ? (names)[number] : NULL)

const char *perf_record_name(uint64_t type)
{
	static const char *const names[] = {
		[1] = "MMAP",
		"LOST",
		"COMM",
		"EXIT",
		"THROTTLE",
		"UNTHROTTLE",
		"FORK",
		"READ",
		"SAMPLE",
		"MMAP2",
		"AUX",
		"ITRACE_START",
		"LOST_SAMPLES",
		"SWITCH",
		"SWITCH_CPU_WIDE",
		"NAMESPACES",
		"KSYMBOL",
		"BPF_EVENT",
		"CGROUP",
		"TEXT_POKE",
		"AUX_OUTPUT_HW_ID",
		"CALLCHAIN_DEFERRED",
		[64] = "HEADER_ATTR",
		"HEADER_EVENT_TYPE",
		"HEADER_TRACING_DATA",
		"HEADER_BUILD_ID",
		"FINISHED_ROUND",
		"ID_INDEX",
		"AUXTRACE_INFO",
		"AUXTRACE",
		"AUXTRACE_ERROR",
		"THREAD_MAP",
		"CPU_MAP",
		"STAT_CONFIG",
		"STAT",
		"STAT_ROUND",
		"EVENT_UPDATE",
		"TIME_CONV",
		"HEADER_FEATURE",
		"COMPRESSED",
		"FINISHED_INIT",
		"COMPRESSED2",
		"BPF_METADATA",
		"SCHEDSTAT_CPU",
		"SCHEDSTAT_DOMAIN",
	};

	return NAME_IN(names, type);
}

const char *perf_feature_name(uint64_t bit)
{
	static const char *const names[] = {
		[1] = "TRACING_DATA",
		"BUILD_ID",
		"HOSTNAME",
		"OSRELEASE",
		"VERSION",
		"ARCH",
		"NRCPUS",
		"CPUDESC",
		"CPUID",
		"TOTAL_MEM",
		"CMDLINE",
		"EVENT_DESC",
		"CPU_TOPOLOGY",
		"NUMA_TOPOLOGY",
		"BRANCH_STACK",
		"PMU_MAPPINGS",
		"GROUP_DESC",
		"AUXTRACE",
		"STAT",
		"CACHE",
		"SAMPLE_TIME",
		"MEM_TOPOLOGY",
		"CLOCKID",
		"DIR_FORMAT",
		"BPF_PROG_INFO",
		"BPF_BTF",
		"COMPRESSED",
		"CPU_PMU_CAPS",
		"CLOCK_DATA",
		"HYBRID_TOPOLOGY",
		"PMU_CAPS",
		"CPU_DOMAIN_INFO",
		"E_MACHINE",
		"CLN_SIZE",
	};

	return NAME_IN(names, bit);
}

const char *perf_sample_field_name(uint64_t bit)
{
	static const char *const names[] = {
		"IP",
		"TID",
		"TIME",
		"ADDR",
		"READ",
		"CALLCHAIN",
		"ID",
		"CPU",
		"PERIOD",
		"STREAM_ID",
		"RAW",
		"BRANCH_STACK",
		"REGS_USER",
		"STACK_USER",
		"WEIGHT",
		"DATA_SRC",
		"IDENTIFIER",
		"TRANSACTION",
		"REGS_INTR",
		"PHYS_ADDR",
		"AUX",
		"CGROUP",
		"DATA_PAGE_SIZE",
		"CODE_PAGE_SIZE",
		"WEIGHT_STRUCT",
	};

	return NAME_IN(names, bit);
}

const char *perf_read_field_name(uint64_t bit)
{
	static const char *const names[] = {
		"TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID", "GROUP", "LOST",
	};

	return NAME_IN(names, bit);
}

const char *perf_trace_name(uint64_t auxtrace_type)
{
	static const char *const names[] = {
		[1] = "intel_pt", "intel_bts", "cs_etm",  "arm_spe",
		"s390_cpumsf",	  "hisi_ptt",  "vpa_dtl",
	};

	return NAME_IN(names, auxtrace_type);
}
