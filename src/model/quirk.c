// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/quirk.h"

static const char *const names[QUIRK_COUNT] = {
	[QUIRK_RAW_WITHOUT_TIMES] = "raw-without-times",
	[QUIRK_SAMPLE_TIME_LOST_WITHOUT_CACHE] = "sample-time-lost-without-cache",
	[QUIRK_SAMPLE_TIME_LOST_WITHOUT_BUILD_IDS] = "sample-time-lost-without-build-ids",
	[QUIRK_SAMPLE_TIME_LOST_WITHOUT_REREAD] = "sample-time-lost-without-reread",
	[QUIRK_SAMPLE_TIME_ALL_ONES] = "sample-time-all-ones",
	[QUIRK_RELTIME_SHIFTS_BOUNDS] = "reltime-shifts-bounds",
	[QUIRK_PERCENT_RANGE_ROUNDED] = "percent-range-rounded",
	[QUIRK_READ_ENDS_INHERITANCE] = "read-ends-inheritance",
	[QUIRK_READ_MIXES_THREADS] = "read-mixes-threads",
	[QUIRK_OVERWRITE_LOSES_SYMBOLS] = "overwrite-loses-symbols",
	[QUIRK_FILTER_COMMA_JOINS_SYMBOL] = "filter-comma-joins-symbol",
	[QUIRK_PT_LATE_TRACE_BEGIN] = "pt-late-trace-begin",
	[QUIRK_PT_CYC_OVERSHOOTS] = "pt-cyc-overshoots",
	[QUIRK_PT_CBR_RESCALES_CYCLES] = "pt-cbr-rescales-cycles",
	[QUIRK_PT_SWITCH_NEEDS_CPU] = "pt-switch-needs-cpu",
	[QUIRK_PT_SWITCH_STALLS] = "pt-switch-stalls",
	[QUIRK_PT_STACK_LOST_ON_MIGRATION] = "pt-stack-lost-on-migration",
	[QUIRK_PT_FIRST_IPC_FROM_ZERO] = "pt-first-ipc-from-zero",
	[QUIRK_PT_SLEEP_STATE_LOST] = "pt-sleep-state-lost",
	[QUIRK_PT_FILTER_EXIT_MISPLACED] = "pt-filter-exit-misplaced",
	[QUIRK_PT_LEAP_LOSES_TIME] = "pt-leap-loses-time",
	[QUIRK_PT_RESYNC_FORGETS_PSB] = "pt-resync-forgets-psb",
	[QUIRK_PT_NO_TNT_PERIOD_ZERO] = "pt-no-tnt-period-zero",
	[QUIRK_PT_ADDED_CHAIN_LACKS_IP] = "pt-added-chain-lacks-ip",
	[QUIRK_PT_EARLY_CHAIN_IN_KERNEL] = "pt-early-chain-in-kernel",
	[QUIRK_PT_IDLE_WITHOUT_BRANCH_STACK] = "pt-idle-without-branch-stack",
	[QUIRK_PT_PIPED_AFTER_EXIT] = "pt-piped-after-exit",
	[QUIRK_PT_ESTIMATE_PASSES_EXIT] = "pt-estimate-passes-exit",
	[QUIRK_PT_ASYNC_END_UNFLAGGED] = "pt-async-end-unflagged",
	[QUIRK_PT_EVENT_FLAGS_STALE] = "pt-event-flags-stale",
	[QUIRK_TEXT_BEGIN_HIDES_END] = "text-begin-hides-end",
	[QUIRK_ETM_NO_BRANCH_FILTER] = "etm-no-branch-filter",
	[QUIRK_ETM_FILTER_KEEPS_BOTH_ENDS] = "etm-filter-keeps-both-ends",
	[QUIRK_ETM_BR_IS_RETURN] = "etm-br-is-return",
	[QUIRK_ETM_NO_NESTING] = "etm-no-nesting",
	[QUIRK_ETM_NO_CALL_CHAIN] = "etm-no-call-chain",
	[QUIRK_ETM_GAP_SAMPLE_WITHOUT_CODE] = "etm-gap-sample-without-code",
	[QUIRK_ETM_GAP_SAMPLE_X86_LENGTH] = "etm-gap-sample-x86-length",
	[QUIRK_ETM_NESTING_LOST_AT_GAPS] = "etm-nesting-lost-at-gaps",
	[QUIRK_ETE_EXCEPTIONS_UNFLAGGED] = "ete-exceptions-unflagged",
	[QUIRK_ETM_INTERRUPT_HIDES_BRANCH] = "etm-interrupt-hides-branch",
	[QUIRK_ETM_BRANCH_AFTER_TARGET] = "etm-branch-after-target",
	[QUIRK_ETM_LAST_BRANCH_LOST] = "etm-last-branch-lost",
	[QUIRK_ETM_TAIL_LOST] = "etm-tail-lost",
	[QUIRK_ETM_HEAD_LOST] = "etm-head-lost",
	[QUIRK_ETM_HEAD_COUNTS_CONTEXT] = "etm-head-counts-context",
	[QUIRK_ETM_SKIP_IGNORED] = "etm-skip-ignored",
	[QUIRK_ETM_PERIOD_ZERO_ENDLESS] = "etm-period-zero-endless",
	[QUIRK_ETM_TIME_OF_LAST_AUX] = "etm-time-of-last-aux",
	[QUIRK_ETM_TIME_TRAILS] = "etm-time-trails",
	[QUIRK_ETM_TRACE_END_MISDATED] = "etm-trace-end-misdated",
	[QUIRK_ETM_TRACE_END_IN_NEXT_THREAD] = "etm-trace-end-in-next-thread",
	[QUIRK_ETM_RECORD_END_UNFLAGGED] = "etm-record-end-unflagged",
	[QUIRK_ETM_RECORD_END_BAD_TARGET] = "etm-record-end-bad-target",
	[QUIRK_ETM_TIMELESS_LAST_THREAD] = "etm-timeless-last-thread",
	[QUIRK_ETM_TIMELESS_SPARES_FIRST] = "etm-timeless-spares-first",
	[QUIRK_ETM_TIMED_NEEDS_CONTEXT] = "etm-timed-needs-context",
	[QUIRK_ETM_RAW_ALL_ON_CPU_ZERO] = "etm-raw-all-on-cpu-zero",
	[QUIRK_ETM_RAW_PER_THREAD_REFUSED] = "etm-raw-per-thread-refused",
	[QUIRK_ETM_RAW_IDLE_CPU_REFUSED] = "etm-raw-idle-cpu-refused",
	[QUIRK_ETM_PIPE_REFUSED] = "etm-pipe-refused",
	[QUIRK_ETM_CRASH_WITHOUT_AUX] = "etm-crash-without-aux",
	[QUIRK_ETM_NOTHING_WITHOUT_AUX] = "etm-nothing-without-aux",
};

G_STATIC_ASSERT(QUIRK_COUNT <= 8 * sizeof(quirk_set));

bool quirk_on(struct quirks *quirks, enum quirk quirk)
{
	quirks->asked |= QUIRK_BIT(quirk);
	return quirks->on & QUIRK_BIT(quirk);
}

const char *quirk_name(enum quirk quirk)
{
	return names[quirk];
}

enum quirk quirk_by_name(const char *name)
{
	enum quirk quirk = 0;

	while (quirk < QUIRK_COUNT && !g_str_equal(names[quirk], name))
		quirk++;
	return quirk;
}
