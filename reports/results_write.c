// SPDX-License-Identifier: GPL-2.0-only
#include "reports/results_file.h"

#include <jansson.h>
#include <math.h>

#include "src/base/each.h"

static double to_milliseconds(double seconds)
{
	return round(seconds * 1000) / 1000;
}

/* NULL if there are none. */
static json_t *list_lines(const GPtrArray *lines)
{
	json_t *list = lines->len ? json_array() : NULL;

	ptr_array_for_each(const char, line, lines)
		json_array_append_new(list, json_string(line));
	return list;
}

static json_t *describe_view(const struct failure_view *view)
{
	json_t *points = json_array();

	array_for_each(const struct plot_point, point, view->points)
		json_array_append_new(points, json_pack("{ss sI si si}", "kind",
							point_kind_name(point->kind), "time",
							(json_int_t)point->time, "cpu", point->cpu,
							"ratio", point->ratio));
	return json_pack("{so* so* si so}", "expected", list_lines(view->expected), "actual",
			 list_lines(view->actual), "first", view->first, "moments", points);
}

static json_t *describe_case(const struct result *result)
{
	json_t *repeats =
		result->runs ? json_pack("{si si}", "runs", result->runs, "red", result->red_runs) :
			       NULL;

	return json_pack(
		"{ss ss ss sf ss* ss* ss* so* so* so* ss* ss* so* ss* ss* ss* ss* so* so*}", "name",
		result->name, "source", result->source, "verdict", verdict_name(result->verdict),
		"seconds", to_milliseconds(result->seconds), "reason", result->reason, "failure",
		failure_name(result->failure), "symptom", result->symptom, "listed",
		result->listed ? json_true() : NULL, "details", list_lines(result->details),
		"defects", list_lines(result->defects), "again", result->again, "files",
		result->files, "repeats", repeats, "change", change_name(result->change), "was",
		result->was, "how", result->how, "since", result->since, "scene",
		result->view ? describe_view(result->view) : NULL, "console",
		list_lines(result->console));
}

static json_t *describe_host(const struct host *host)
{
	if (!host->kernel)
		return NULL;
	return json_pack("{ss* ss ss* ss* si sb}", "name", host->name, "kernel", host->kernel,
			 "arch", host->arch, "cpu", host->cpu, "cpus", host->cpus, "privileged",
			 host->privileged);
}

static json_t *describe_shard(const struct shard *shard, const GPtrArray *setup)
{
	if (!shard->count)
		return NULL;
	return json_pack("{si si ss so*}", "index", shard->index, "count", shard->count,
			 "selection", shard->selection, "setup", list_lines(setup));
}

char *results_file_render(const struct results *results)
{
	json_t *cases = json_array();
	json_auto_t *root = NULL;
	g_autofree char *text = NULL;

	ptr_array_for_each(const struct result, result, results->cases)
		json_array_append_new(cases, describe_case(result));
	root = json_pack(
		"{si ss* ss* ss* s{ss ss} so* so* ss* ss* so* ss* ss* si sf ss* so}", "format",
		RESULTS_FORMAT, "perfvet", results->perfvet_version, "label", results->label,
		"started", results->started, "perf", "path", results->perf_path, "version",
		results->perf_version, "machine", describe_host(&results->host), "shard",
		describe_shard(&results->shard, results->setup), "selected", results->selected,
		"options", results->options, "required", list_lines(results->required), "baseline",
		results->baseline, "note", results->note, "planned", results->planned, "seconds",
		to_milliseconds(results->seconds), "stopped", results->stopped, "cases", cases);
	text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
	return g_strconcat(text, "\n", NULL);
}
