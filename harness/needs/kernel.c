// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel must allow. We ask it ourselves, with events of our own. */
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/need.h"

/* Opens a disabled event of our own. Returns NULL, or why the kernel refuses. */
static const char *refusal(struct perf_event_attr attr, pid_t pid, int cpu)
{
	long fd;

	attr.size = sizeof(attr);
	attr.disabled = attr.exclude_kernel = attr.exclude_hv = 1;
	fd = syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return g_strerror(errno);
	close((int)fd);
	return NULL;
}

#define DUMMY_EVENT .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY

static const char *probe_events(const struct perf *perf)
{
	return refusal((struct perf_event_attr){ DUMMY_EVENT }, 0, -1);
}

static const char *probe_breakpoints(const struct perf *perf)
{
	return refusal((struct perf_event_attr){ .type = PERF_TYPE_BREAKPOINT,
						 .bp_type = HW_BREAKPOINT_X,
						 .bp_addr = (uintptr_t)probe_events,
						 .bp_len = sizeof(long) },
		       0, -1);
}

static const char *probe_all_cpus(const struct perf *perf)
{
	return refusal((struct perf_event_attr){ DUMMY_EVENT }, -1, sched_getcpu());
}

bool may_record_all_cpus(void)
{
	return !probe_all_cpus(NULL);
}

static const char *probe_inherited_reads(const struct perf *perf)
{
	return refusal(
		(struct perf_event_attr){ DUMMY_EVENT, .inherit = 1,
					  .sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID },
		0, -1);
}

NEED(perf_events, "perf-events", probe_events, "perf_event_open",
     "`sudo sysctl kernel.perf_event_paranoid=2`, and start a container with `--cap-add PERFMON`");
NEED(breakpoints, "breakpoints", probe_breakpoints, "hardware breakpoints",
     "use a kernel with CONFIG_HAVE_HW_BREAKPOINT on a machine that has debug registers");
NEED(all_cpus, "all-cpus", probe_all_cpus, "to record all CPUs",
     "run as root, or `sudo sysctl kernel.perf_event_paranoid=0`");
NEED(inherited_reads, "inherited-reads", probe_inherited_reads,
     "counter values in the samples of inherited events", "use Linux 6.12 or later");
