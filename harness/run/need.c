// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/need.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "decoders/aux.h"
#include "harness/home.h"
#include "harness/recording/board.h"
#include "harness/recording/virtual_pmu.h"
#include "src/base/each.h"
#include "src/base/error.h"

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

/* Only a perf that did count something, without the mock seeing it, is known to ignore a preload.
 */
static const char *probe_preload(const struct perf *perf)
{
	g_autofree char *library = home_path("vpmu", arch_name(board_host_arch()), NULL);
	g_auto(GStrv) variables = virtual_pmu_variables(NULL, library);
	struct perf_call call = { "/",
				  (const char *[]){ "stat", "-e", "page-faults:u", "true", NULL },
				  NULL, (const char *const *)variables };
	g_autoptr(GString) log = g_string_new(NULL);
	g_autoptr(Child) child = perf_run(perf, &call, log, NULL);

	return child && strstr(child->err->str, "page-faults") &&
			       !strstr(child->err->str, VPMU_PROBE_VARIABLE) ?
		       "this one is static, or has file capabilities" :
		       NULL;
}

#define BUILT_WITHOUT "perf was built without"

static const char *probe_zstd(const struct perf *perf)
{
	return perf_lacks(perf, "zstd") ? BUILT_WITHOUT : NULL;
}

static const char *probe_symbols(const struct perf *perf)
{
	return perf_lacks(perf, "libelf") ? BUILT_WITHOUT : NULL;
}

static const char *probe_opencsd(const struct perf *perf)
{
	return perf_lacks_opencsd(perf) ? BUILT_WITHOUT : NULL;
}

static const char *probe_libipt(const struct perf *perf)
{
	return libipt_decoder.decode ? NULL : LIBIPT_ABSENCE;
}

/* For what 6.1 lacks, and no release between the two has been tried with. */
static const char *probe_6_12(const struct perf *perf)
{
	return version_before(perf->version, (struct version){ 6, 12, 0 }) ? "perf is too old" :
									     NULL;
}

static const struct need {
	const char *name;
	const char *(*probe)(const struct perf *perf); /* NULL if it is met; otherwise the cause */
	const char *what, *remedy;
} table[] = {
	{ "perf-events", probe_events, "perf_event_open",
	  "`sudo sysctl kernel.perf_event_paranoid=2`, and start a container with `--cap-add PERFMON`" },
	{ "breakpoints", probe_breakpoints, "hardware breakpoints",
	  "use a kernel with CONFIG_HAVE_HW_BREAKPOINT on a machine that has debug registers" },
	{ "all-cpus", probe_all_cpus, "to record all CPUs",
	  "run as root, or `sudo sysctl kernel.perf_event_paranoid=0`" },
	{ "inherited-reads", probe_inherited_reads,
	  "counter values in the samples of inherited events", "use Linux 6.12 or later" },
	{ "preload", probe_preload, "a perf that heeds LD_PRELOAD",
	  "link it dynamically, or test a plain copy: `cp PERF /tmp`" },
	{ "zstd", probe_zstd, "compression",
	  "`sudo apt-get install libzstd-dev`, and build perf again" },
	{ "symbols", probe_symbols, "symbols",
	  "`sudo apt-get install libelf-dev`, and build perf again" },
	{ "opencsd", probe_opencsd, "OpenCSD",
	  "`sudo apt-get install libopencsd-dev`, and build perf with CORESIGHT=1" },
	{ "libipt", probe_libipt, "libipt", LIBIPT_REMEDY },
	{ "cycle-samples", probe_6_12, "--itrace=y", "use perf 6.12 or later" },
	{ "trace-times", probe_6_12, "--itrace=T", "use perf 6.12 or later" },
	{ "dynamic-trace-ids", probe_6_12, "CoreSight's dynamic trace ids",
	  "use perf 6.12 or later" },
};

struct needs {
	struct bench bench;
	bool probed[G_N_ELEMENTS(table)];
	char *unmet[G_N_ELEMENTS(table)];
};

static const struct need *need_named(const char *name)
{
	table_for_each(need, table)
		if (g_str_equal(need->name, name))
			return need;
	return NULL;
}

static bool check_names(const char *value, GError **error)
{
	g_auto(GStrv) names = g_strsplit(value, " ", -1);
	g_autoptr(GString) known = g_string_new(NULL);

	table_for_each(need, table)
		g_string_append_printf(known, " %s", need->name);
	list_for_each(name, names)
		if (**name && !need_named(*name))
			return set_error(error, "should be words among%s", known->str);
	return true;
}

const struct setting need_settings[] = {
	{ "needs", "", .check = check_names, .adds_up = true },
	{ 0 },
};

struct needs *needs_new(const struct bench *bench)
{
	struct needs *needs = g_new0(struct needs, 1);

	needs->bench = *bench;
	return needs;
}

void needs_free(struct needs *needs)
{
	table_for_each(unmet, needs->unmet)
		g_free(*unmet);
	g_free(needs);
}

static const char *probe(struct needs *needs, const struct need *need)
{
	size_t index = (size_t)(need - table);
	const char *cause;

	if (needs->probed[index])
		return needs->unmet[index];
	cause = need->probe(needs->bench.perf);
	if (cause)
		needs->unmet[index] =
			g_strdup_printf("needs %s (%s): %s", need->what, cause, need->remedy);
	needs->probed[index] = true;
	return needs->unmet[index];
}

const char *needs_unmet(struct needs *needs, const struct test_case *c)
{
	g_autofree char *all = g_strjoin(" ", c->source->needs, case_text(c, "needs"), NULL);
	g_auto(GStrv) names = g_strsplit(all, " ", -1);
	g_autofree char *lack = c->source->lack ? c->source->lack(c, needs->bench.kit) : NULL;
	const char *unmet = g_intern_string(lack);

	/* Every source of Intel PT needs this, and without it no other remedy would help. */
	if (g_str_has_suffix(c->source->name, "-pt"))
		unmet = probe(needs, need_named("libipt")) ?: unmet;

	/* A kit has done its recording elsewhere. */
	list_for_each(name, names)
		if (**name && !unmet && !(needs->bench.kit && g_str_equal(*name, "perf-events")))
			unmet = probe(needs, need_named(*name));
	return unmet;
}
