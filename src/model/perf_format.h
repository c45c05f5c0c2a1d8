/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

/* The parts of the perf.data format that <linux/perf_event.h> leaves out. */

#define PERF_FILE_MAGIC 0x32454c4946524550ULL	 /* "PERFILE2" */
#define PERF_FILE_MAGIC_V1 0x454c494646524550ULL /* "PERFFILE" */
#define PERF_PIPE_HEADER_SIZE 16
#define PERF_FEATURE_BITS 256

/* Most things in a record fill whole words. */
static inline size_t perf_padded(size_t size)
{
	return (size + 7) / 8 * 8;
}

struct perf_section {
	uint64_t offset, size;
};

struct perf_file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size; /* of one attr and the section of its ids */
	struct perf_section attrs, data, unused;
	uint64_t features[PERF_FEATURE_BITS / 64];
};

/* Newer than some <linux/perf_event.h>: a record's type, and a bit of branch_sample_type. */
#define PERF_RECORD_DEFERRED_CHAIN 22
#define PERF_BRANCH_HAS_COUNTERS (1 << 19)

/* perf numbers the events that it makes from a trace from here up, and the kernel its own from 1.
 */
#define PERF_SYNTHESIZED_IDS 1000000000

/* Records that perf itself adds. They have no sample id. */
enum {
	PERF_RECORD_USER_START = 64,
	PERF_RECORD_HEADER_ATTR = 64,
	PERF_RECORD_HEADER_TRACING_DATA = 66,
	PERF_RECORD_HEADER_BUILD_ID = 67,
	PERF_RECORD_FINISHED_ROUND = 68,
	PERF_RECORD_ID_INDEX = 69,
	PERF_RECORD_AUXTRACE_INFO = 70,
	PERF_RECORD_AUXTRACE = 71,
	PERF_RECORD_AUXTRACE_ERROR = 72,
	PERF_RECORD_STAT = 76,
	PERF_RECORD_EVENT_UPDATE = 78,
	PERF_RECORD_TIME_CONV = 79,
	PERF_RECORD_HEADER_FEATURE = 80,
	PERF_RECORD_COMPRESSED = 81,
	PERF_RECORD_COMPRESSED2 = 83,
};

enum perf_feature {
	PERF_FEATURE_TRACING_DATA = 1,
	PERF_FEATURE_BUILD_ID = 2,
	PERF_FEATURE_HOSTNAME = 3,
	PERF_FEATURE_OSRELEASE = 4,
	PERF_FEATURE_VERSION = 5,
	PERF_FEATURE_ARCH = 6,
	PERF_FEATURE_NRCPUS = 7,
	PERF_FEATURE_CPUDESC = 8,
	PERF_FEATURE_CPUID = 9,
	PERF_FEATURE_CMDLINE = 11,
	PERF_FEATURE_EVENT_DESC = 12,
	PERF_FEATURE_BRANCH_STACK = 15,
	PERF_FEATURE_PMU_MAPPINGS = 16,
	PERF_FEATURE_GROUP_DESC = 17,
	PERF_FEATURE_AUXTRACE = 18,
	PERF_FEATURE_STAT = 19,
	PERF_FEATURE_SAMPLE_TIME = 21,
	PERF_FEATURE_CLOCKID = 23,
	PERF_FEATURE_DIR_FORMAT = 24,
	PERF_FEATURE_COMPRESSED = 27,
	PERF_FEATURE_CLOCK_DATA = 29,
};

#define PERF_BUILD_ID_BYTES 20UL

/* The body of a HEADER_BUILD_ID record, up to the file's name. The BUILD_ID feature holds such
 * records. */
struct perf_build_id {
	int32_t pid;
	uint8_t id[PERF_BUILD_ID_BYTES];
	uint8_t size; /* of the id, if the record's misc has this bit: */
	uint8_t reserved[3];
};

#define PERF_BUILD_ID_HAS_SIZE (1 << 15)

/* The body of an AUXTRACE record. @size bytes of trace follow the record. */
struct perf_auxtrace {
	uint64_t size, offset, reference;
	uint32_t idx, tid, cpu, reserved;
};

/* AUXTRACE_INFO holds one of these in 64 bits, and then that protocol's words. */
enum auxtrace_type {
	AUXTRACE_INTEL_PT = 1,
	AUXTRACE_CS_ETM = 3,
};

/* The words are followed by the address filter's text, and by whether the CPU has Event Trace. */
enum pt_info_word {
	PT_INFO_PMU_TYPE,
	PT_INFO_TIME_SHIFT,
	PT_INFO_TIME_MULT,
	PT_INFO_TIME_ZERO,
	PT_INFO_HAS_TIME_ZERO,
	PT_INFO_TSC_MASK,
	PT_INFO_NORETCOMP_MASK,
	PT_INFO_SWITCH_MODE,
	PT_INFO_SNAPSHOT,
	PT_INFO_PER_CPU,
	PT_INFO_MTC_MASK,
	PT_INFO_MTC_PERIOD_MASK,
	PT_INFO_TSC_CTC_NUMERATOR,
	PT_INFO_TSC_CTC_DENOMINATOR,
	PT_INFO_CYC_MASK,
	PT_INFO_NOMINAL_RATIO,
	PT_INFO_FILTER_LENGTH,
	PT_INFO_WORDS
};

/* Values of PT_INFO_SWITCH_MODE: which records tell the thread on a CPU. */
enum {
	PT_SWITCH_MODE_NONE = 0,
	PT_SWITCH_MODE_SCHED_SWITCH = 1,
	PT_SWITCH_MODE_TASK = 2,
	PT_SWITCH_MODE_CPU_WIDE = 3,
};

/* The packet at which a decoder can start. */
#define PT_PSB "\2\x82\2\x82\2\x82\2\x82\2\x82\2\x82\2\x82\2\x82"
#define PT_PSB_BYTES 16

/* Bits of the intel_pt event's attr.config. */
enum {
	PT_CONFIG_PT = 1 << 0,
	PT_CONFIG_CYC = 1 << 1,
	PT_CONFIG_POWER_EVENTS = 1 << 4,
	PT_CONFIG_FUP_ON_PTW = 1 << 5,
	PT_CONFIG_MTC = 1 << 9,
	PT_CONFIG_TSC = 1 << 10,
	PT_CONFIG_NORETCOMP = 1 << 11,
	PT_CONFIG_PTW = 1 << 12,
	PT_CONFIG_BRANCH = 1 << 13,
	PT_CONFIG_MTC_PERIOD_SHIFT = 14,
	PT_CONFIG_MTC_PERIOD = 15 << PT_CONFIG_MTC_PERIOD_SHIFT,
	PT_CONFIG_CYC_THRESH_SHIFT = 19,
	PT_CONFIG_CYC_THRESH = 15 << PT_CONFIG_CYC_THRESH_SHIFT,
	PT_CONFIG_PSB_PERIOD_SHIFT = 24,
	PT_CONFIG_PSB_PERIOD = 15 << PT_CONFIG_PSB_PERIOD_SHIFT,
};

#define PT_CONFIG_EVENTS (1ULL << 31)
#define PT_CONFIG_NO_TNT (1ULL << 55)

/* CoreSight's AUXTRACE_INFO: these words, and then a block for each CPU. */
enum etm_info_word {
	ETM_INFO_VERSION,
	ETM_INFO_PMU_AND_BLOCKS, /* the PMU type above, the number of blocks below */
	ETM_INFO_SNAPSHOT,
	ETM_INFO_WORDS
};

/* perf's mark for a CoreSight element that has no address. */
#define ETM_NO_ADDRESS 0xdeadbeefdeadbeef

/* A block is a magic number, the CPU, from version 1 on a count, and then these registers. */
#define ETM_MAGIC_V3 0x3030303030303030ULL
#define ETM_MAGIC_V4 0x4040404040404040ULL
#define ETM_MAGIC_ETE 0x5050505050505050ULL

enum etm_register {
	ETM_TRCCONFIGR,
	ETM_TRCTRACEIDR,
	ETM_TRCIDR0,
	ETM_TRCIDR1,
	ETM_TRCIDR2,
	ETM_TRCIDR8,
	ETM_TRCAUTHSTATUS,
	ETM_REGISTERS_V0,
	ETE_TRCDEVARCH = ETM_REGISTERS_V0,
};

enum {
	TRCCONFIGR_ALWAYS = 1 << 0,
	TRCCONFIGR_BRANCH_BROADCAST = 1 << 3,
	TRCCONFIGR_CYCLES = 1 << 4,
	TRCCONFIGR_CONTEXTIDR = 1 << 6,
	TRCCONFIGR_VMID = 1 << 7 | 1 << 15,
	TRCCONFIGR_TIMESTAMP = 1 << 11,
	TRCCONFIGR_RETURN_STACK = 1 << 12,
};

/* What a trace unit may lack. */
enum {
	TRCIDR0_BRANCH_BROADCAST = 1 << 5,
	TRCIDR0_CYCLES = 1 << 7,
	TRCIDR0_RETURN_STACK = 1 << 9,
};

#define ETM_LAST_TRACE_ID 0x6f

/* An AUX_OUTPUT_HW_ID record has the trace id in its low byte, and from minor version 1 on the
 * sink. */
#define HW_ID_MINOR_SHIFT 56
#define HW_ID_SINK_SHIFT 8

/* Bits of the cs_etm event's attr.config. */
enum {
	ETM_CONFIG_BRANCH_BROADCAST = 1 << 8,
	ETM_CONFIG_CYCLES = 1 << 12,
	ETM_CONFIG_CONTEXTIDR = 1 << 14,
	ETM_CONFIG_VMID = 1 << 15,
	ETM_CONFIG_TIMESTAMP = 1 << 28,
	ETM_CONFIG_RETURN_STACK = 1 << 29,
};

/* The type of the events that stand for Intel PT's packets, and their names by config. */
#define PERF_TYPE_SYNTH 0x80000000U
static const char *const synth_event_names[] = { "ptwrite", "mwait", "pwre", "exstop", "pwrx",
						 "cbr",	    "psb",   "evt",  "iflag" };
