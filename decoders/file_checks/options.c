// SPDX-License-Identifier: GPL-2.0-only
/* The events are set up as the `perf record` command line in the header asks. */
#include "decoders/file/features.h"
#include "decoders/file_checks/file_check.h"
#include "src/base/each.h"

#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* perf takes a long option by any unique prefix. */
#define NO_SWITCH_EVENTS "--no-sw"

/* What perf-record(1) says that an option adds to the events. */
static const struct promise {
	const char *option, *letter, *undone_by, *what;
	uint64_t sample_type, read_format;
	bool switches, unless_traced;
} promises[] = {
	{ "--raw-samples", "-R", "--no-ra", "raw data and the CPU",
	  PERF_SAMPLE_RAW | PERF_SAMPLE_CPU, .unless_traced = true },
	{ "--data", "-d", "--no-d", "addresses", PERF_SAMPLE_ADDR },
	{ "--period", "-P", "--no-pe", "periods", PERF_SAMPLE_PERIOD },
	{ "--sample-cpu", NULL, "--no-sa", "the CPU", PERF_SAMPLE_CPU },
	{ "--running-time", NULL, "--no-ru", "time_enabled and time_running", 0, READ_TIMES },
	{ "--switch-events", NULL, NO_SWITCH_EVENTS, "context switches", .switches = true },
};

struct pt_info {
	uint64_t words[PT_INFO_PER_CPU + 1];
};

static bool take_record(struct file_checks *file, void *state, const struct perf_record *record,
			struct perf_sample *fields, GError **error)
{
	struct cursor body = record->body;

	if (record->header.type == PERF_RECORD_AUXTRACE_INFO &&
	    cursor_u32(&body) == AUXTRACE_INTEL_PT) {
		cursor_take(&body, sizeof(uint32_t));
		cursor_read_numbers(&body, state, sizeof(struct pt_info), "8");
	}
	return true;
}

/* Whether @option is surely perf's own. A word that may be the workload's name ends the search. */
static bool is_given(const struct file_checks *file, const char *option)
{
	static const char *const with_value[] = {
		"-e",		"-c",	 "-F",		 "-C",	     "-p",	  "-t",
		"-m",		"-o",	 "-k",		 "-j",	     "-G",	  "-u",
		"-r",		"-D",	 "--event",	 "--count",  "--freq",	  "--cpu",
		"--pid",	"--tid", "--mmap-pages", "--output", "--clockid", "--filter",
		"--call-graph", NULL
	};

	for (char **word = file->command + 2; *word && **word == '-' && !g_str_equal(*word, "--");
	     word += word[1] && g_strv_contains(with_value, *word) ? 2 : 1)
		if (!g_strcmp0(*word, option))
			return true;
	return false;
}

static bool may_be_given(const struct file_checks *file, const char *prefix)
{
	list_for_each(word, file->command)
		if (g_str_has_prefix(*word, prefix))
			return true;
	return false;
}

static bool is_kept(const struct file_checks *file, const struct promise *promise)
{
	ptr_array_for_each(const struct perf_event_attr, attr, file->data->attrs)
		if (!(promise->sample_type & ~attr->sample_type) &&
		    !(promise->read_format & ~attr->read_format) &&
		    (attr->context_switch || !promise->switches))
			return true;
	return false;
}

/* perf-intel-pt(1): per CPU and with timestamps, it turns switch records on, from Linux 4.3. */
static bool pt_lacks_switches(const struct file_checks *file, const uint64_t *info)
{
	g_autofree char *release = feature_string(file->data, PERF_FEATURE_OSRELEASE);
	struct version kernel;

	if (!info[PT_INFO_PER_CPU] || info[PT_INFO_SWITCH_MODE] ||
	    may_be_given(file, NO_SWITCH_EVENTS) || !version_parse(release ?: "", &kernel) ||
	    version_before(kernel, (struct version){ 4, 3 }))
		return false;
	ptr_array_for_each(const struct perf_event_attr, attr, file->data->attrs)
		if (attr->type == info[PT_INFO_PMU_TYPE] && attr->config & info[PT_INFO_TSC_MASK])
			return true;
	return false;
}

static void end(struct file_checks *file, void *state)
{
	const struct pt_info *info = state;

	if (!file->command[0] || g_strcmp0(file->command[1], "record") || !file->data->attrs->len)
		return;
	table_for_each(promise, promises)
		if ((is_given(file, promise->option) || is_given(file, promise->letter)) &&
		    !may_be_given(file, promise->undone_by) &&
		    !(promise->unless_traced && file->trace_type) && !is_kept(file, promise))
			file_checks_add_flaw(file, "perf was given %s, but no event records %s",
					     promise->option, promise->what);
	if (is_given(file, "--no-switch-events") && !may_be_given(file, "--sw") &&
	    is_kept(file, &(struct promise){ .switches = true }))
		file_checks_add_flaw(
			file,
			"perf was given --no-switch-events, but an event records context switches");
	if (pt_lacks_switches(file, info->words))
		file_checks_add_flaw(
			file,
			"Intel PT is traced per CPU with timestamps, but no switch records tell its threads");
}

const struct file_check options_check = { sizeof(struct pt_info), NULL, take_record, end };
