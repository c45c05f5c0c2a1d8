// SPDX-License-Identifier: GPL-2.0-only
/* Nothing in a results file is trusted: its text is made printable, and its names are checked. */
#include <jansson.h>
#include <string.h>

#include "reports/results_file.h"
#include "reports/upgrade.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"

#define MAX_BYTES (128 << 20)
#define NAME_PATTERN "^[A-Za-z0-9_-]+\\.([A-Za-z0-9_-]+)\\.[A-Za-z0-9_-]*$"

static bool unpack(json_t *value, GError **error, const char *format, ...)
{
	json_error_t problem;
	va_list args;
	int failed;

	va_start(args, format);
	failed = value ? json_vunpack_ex(value, &problem, 0, format, args) : 0;
	va_end(args);
	return !failed || set_error(error, "%s", problem.text);
}

static bool read_lines(json_t *list, GPtrArray *lines, bool interned, GError **error)
{
	const char *line;

	if (!unpack(list, error, "[]"))
		return false;
	for (size_t i = 0; i < json_array_size(list); i++) {
		if (!unpack(json_array_get(list, i), error, "s", &line))
			return false;
		g_ptr_array_add(lines,
				interned ? (void *)results_text(line) : text_printable(line));
	}
	return true;
}

/* A kind that a later perfvet has added is left out. */
static bool read_view(json_t *object, struct failure_view *view, GError **error)
{
	json_t *expected = NULL, *actual = NULL, *points = NULL;

	if (!unpack(object, error, "{s?o s?o si s?o}", "expected", &expected, "actual", &actual,
		    "first", &view->first, "moments", &points) ||
	    !read_lines(expected, view->expected, false, error) ||
	    !read_lines(actual, view->actual, false, error))
		return false;
	for (size_t i = 0; i < json_array_size(points); i++) {
		struct plot_point point = { 0 };
		json_int_t time = 0;
		const char *kind = "";

		if (!unpack(json_array_get(points, i), error, "{ss sI si si}", "kind", &kind,
			    "time", &time, "cpu", &point.cpu, "ratio", &point.ratio))
			return false;
		while (point.kind < POINT_KINDS && !g_str_equal(point_kind_name(point.kind), kind))
			point.kind++;
		point.time = time;
		if (point.kind < POINT_KINDS && time > 0)
			g_array_append_val(view->points, point);
	}
	return true;
}

static bool read_verdict(struct result *result, const char *verdict, const char *change,
			 GError **error)
{
	while (result->verdict < VERDICT_COUNT &&
	       !g_str_equal(verdict_name(result->verdict), verdict))
		result->verdict++;
	while (result->change < CHANGE_COUNT && g_strcmp0(change_name(result->change), change))
		result->change++;
	if (result->verdict == VERDICT_COUNT)
		return set_error(error, "'%s' is no verdict", verdict);
	return result->change < CHANGE_COUNT || set_error(error, "'%s' is no change", change);
}

/* A kind of failure that a later perfvet has added counts as none that is known. */
static bool read_failure(json_t *object, struct result *result, GError **error)
{
	const char *failure = NULL, *symptom = NULL;
	int listed = false;

	if (!unpack(object, error, "{s?s s?s s?b}", "failure", &failure, "symptom", &symptom,
		    "listed", &listed))
		return false;
	for (enum failure kind = FAILURE_NONE; kind < FAILURE_COUNT; kind++)
		if (!g_strcmp0(failure_name(kind), failure))
			result->failure = kind;
	result->symptom = results_text(symptom);
	result->listed = listed;
	return true;
}

static char *copy_text(const char *text)
{
	return text ? text_printable(text) : NULL;
}

static bool read_case(json_t *object, const GRegex *name_form, struct results *results,
		      GError **error)
{
	const char *name = "", *source = "", *verdict = "", *reason = NULL, *again = NULL,
		   *files = NULL, *change = NULL, *was = NULL, *how = NULL, *since = NULL;
	json_t *details = NULL, *defects = NULL, *repeats = NULL, *view = NULL, *console = NULL;
	struct result *result;
	double seconds = 0;

	if (!unpack(object, error, "{ss ss ss s?F s?s s?s s?s s?s s?s s?s s?s s?o s?o s?o s?o s?o}",
		    "name", &name, "source", &source, "verdict", &verdict, "seconds", &seconds,
		    "reason", &reason, "again", &again, "files", &files, "change", &change, "was",
		    &was, "how", &how, "since", &since, "details", &details, "defects", &defects,
		    "repeats", &repeats, "scene", &view, "console", &console))
		return false;
	if (!g_regex_match(name_form, name, 0, NULL))
		return set_error(error, "'%s' is no case's name", name);
	result = result_new(name, results_text(source));
	g_ptr_array_add(results->cases, result);
	result->seconds = seconds;
	result->reason = copy_text(reason);
	result->again = copy_text(again);
	result->files = copy_text(files);
	result->was = results_text(was);
	result->how = results_text(how);
	result->since = results_text(since);
	result->view = view ? failure_view_new() : NULL;
	return read_verdict(result, verdict, change, error) &&
	       read_failure(object, result, error) &&
	       read_lines(details, result->details, false, error) &&
	       read_lines(console, result->console, false, error) &&
	       read_lines(defects, result->defects, true, error) &&
	       unpack(repeats, error, "{si si}", "runs", &result->runs, "red", &result->red_runs) &&
	       (!view || read_view(view, result->view, error));
}

static bool read_cases(json_t *cases, struct results *results, GError **error)
{
	g_autoptr(GRegex) name_form =
		g_regex_new(NAME_PATTERN, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
	g_autoptr(GHashTable) index = NULL;

	for (size_t i = 0; i < json_array_size(cases); i++) {
		if (!read_case(json_array_get(cases, i), name_form, results, error)) {
			g_prefix_error(error, "case %zu: ", i + 1);
			return false;
		}
		result_upgrade(results->cases->pdata[i]);
	}
	index = results_index(results);
	ptr_array_for_each(const struct result, result, results->cases)
		if (g_hash_table_lookup(index, result->name) != result)
			return set_error(error, "%s is there twice", result->name);
	return true;
}

static bool read_run(json_t *root, struct results *results, GError **error)
{
	struct host *host = &results->host;
	struct shard *shard = &results->shard;
	const char **texts[] = { &results->perfvet_version,
				 &results->label,
				 &results->started,
				 &results->perf_path,
				 &results->perf_version,
				 &results->baseline,
				 &results->selected,
				 &results->options,
				 &results->note,
				 &results->stopped,
				 &host->name,
				 &host->kernel,
				 &host->arch,
				 &host->cpu,
				 &shard->selection };
	json_t *cases = json_object_get(root, "cases"), *machine = NULL, *part = NULL;
	int planned = (int)json_array_size(cases);

	if (!unpack(root, error, "{s?s s?s s?s s{ss ss} s?s s?s s?s s?i s?F s?o s?o}", "perfvet",
		    &results->perfvet_version, "label", &results->label, "started",
		    &results->started, "perf", "path", &results->perf_path, "version",
		    &results->perf_version, "baseline", &results->baseline, "note", &results->note,
		    "stopped", &results->stopped, "planned", &planned, "seconds", &results->seconds,
		    "machine", &machine, "shard", &part) ||
	    !unpack(root, error, "{s?s s?s}", "selected", &results->selected, "options",
		    &results->options) ||
	    !read_lines(json_object_get(root, "required"), results->required, true, error) ||
	    !read_lines(json_object_get(part, "setup"), results->setup, true, error) ||
	    !unpack(machine, error, "{s?s ss s?s s?s s?i s?b}", "name", &host->name, "kernel",
		    &host->kernel, "arch", &host->arch, "cpu", &host->cpu, "cpus", &host->cpus,
		    "privileged", &host->privileged) ||
	    !unpack(part, error, "{si si ss}", "index", &shard->index, "count", &shard->count,
		    "selection", &shard->selection))
		return false;
	table_for_each(text, texts)
		**text = results_text(**text);
	if (part && (shard->index < 1 || shard->index > shard->count || shard->count > MAX_SHARDS))
		return set_error(error, "there is no shard %d/%d", shard->index, shard->count);
	if (planned < (int)json_array_size(cases) ||
	    (planned > (int)json_array_size(cases) && !results->stopped))
		return set_error(error, "it has %zu cases, but says that %d were planned",
				 json_array_size(cases), planned);
	results->planned = (unsigned int)planned;
	return read_cases(cases, results, error);
}

/* A file is cut short if it is empty, or starts as an object and goes wrong only at its end. */
static json_t *load(const char *path, GError **error)
{
	g_autofree char *text = text_read(path, MAX_BYTES, error);
	json_error_t problem;
	json_t *root = text ? json_loads(text, JSON_REJECT_DUPLICATES, &problem) : NULL;

	if (text && !root && !text[problem.position] && strchr("{", *g_strchug(text)))
		set_error(error, "%s: cut short", path);
	else if (text && !root)
		set_error(error, "%s:%d: not perfvet's results: %s", path, problem.line,
			  problem.text);
	return root;
}

static bool is_results(const json_t *root)
{
	return json_is_integer(json_object_get(root, "format")) &&
	       json_is_object(json_object_get(root, "perf")) &&
	       json_is_array(json_object_get(root, "cases"));
}

bool results_file_is_ours(const char *path)
{
	json_auto_t *root = load(path, NULL);

	return is_results(root);
}

char *results_file_path(const char *given)
{
	return g_build_filename(given, g_file_test(given, G_FILE_TEST_IS_DIR) ? RESULTS_FILE : NULL,
				NULL);
}

static bool is_current(const char *path, GError **error)
{
	g_autofree char *stale = g_strconcat(path, STALE_SUFFIX, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS) || !g_file_test(stale, G_FILE_TEST_EXISTS) ||
	       set_error(
		       error,
		       "%s: the last run there has left no results; those of an earlier one are in %s",
		       path, stale);
}

struct results *results_file_read(const char *given, GError **error)
{
	g_autofree char *path = results_file_path(given);
	json_auto_t *root = is_current(path, error) ? load(path, error) : NULL;
	json_int_t format = json_integer_value(json_object_get(root, "format"));
	g_autoptr(Results) results = results_new();

	if (!root)
		return NULL;
	if (format > RESULTS_FORMAT && json_object_get(root, "perf"))
		set_error(error,
			  "format %" JSON_INTEGER_FORMAT
			  " is from a newer perfvet; this one reads format %d",
			  format, RESULTS_FORMAT);
	else if (format != RESULTS_FORMAT || !is_results(root))
		set_error(error, "not perfvet's results");
	else if (read_run(root, results, error))
		return g_steal_pointer(&results);
	g_prefix_error(error, "%s: ", path);
	return NULL;
}
