// SPDX-License-Identifier: GPL-2.0-only
#include "reports/results.h"

#include "src/base/each.h"
#include "src/base/text.h"

const enum verdict verdict_columns[VERDICT_COUNT] = { VERDICT_PASS,  VERDICT_FAIL,  VERDICT_ERROR,
						      VERDICT_XFAIL, VERDICT_XPASS, VERDICT_SKIP };

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_SKIP] = "skip",   [VERDICT_PASS] = "pass",   [VERDICT_XPASS] = "xpass",
		[VERDICT_XFAIL] = "xfail", [VERDICT_ERROR] = "error", [VERDICT_FAIL] = "fail",
	};

	return names[verdict];
}

bool verdict_is_red(enum verdict verdict)
{
	return verdict == VERDICT_FAIL || verdict == VERDICT_ERROR;
}

const char *failure_name(enum failure failure)
{
	static const char *const names[] = { [FAILURE_CHANGED] = "changed",
					     [FAILURE_WRONG] = "wrong",
					     [FAILURE_ABNORMAL] = "abnormal" };

	return names[failure];
}

const char *change_name(enum change change)
{
	static const char *const names[] = {
		[CHANGE_NONE] = "same", [CHANGE_BETTER] = "better", [CHANGE_WORSE] = "worse"
	};

	return names[change];
}

const char *source_caveat(const char *source)
{
	if (g_str_has_prefix(source, "sim-"))
		return "simulated trace, no hardware";
	if (g_str_equal(source, "stored"))
		return "a stored file, nothing recorded";
	if (g_str_has_prefix(source, "vm-"))
		return "emulated guest, no hardware";
	return g_str_has_prefix(source, "vpmu-") ? "virtual PMU, no hardware" : NULL;
}

struct result *result_new(const char *name, const char *source)
{
	struct result *result = g_new0(struct result, 1);

	result->name = g_strdup(name);
	result->source = g_intern_string(source);
	result->defects = g_ptr_array_new();
	result->details = g_ptr_array_new_with_free_func(g_free);
	result->console = g_ptr_array_new_with_free_func(g_free);
	return result;
}

void result_free(struct result *result)
{
	g_free(result->name);
	g_free(result->reason);
	g_ptr_array_unref(result->details);
	g_ptr_array_unref(result->console);
	g_free(result->again);
	g_free(result->files);
	g_ptr_array_unref(result->defects);
	g_clear_pointer(&result->view, failure_view_free);
	g_free(result);
}

G_GNUC_PRINTF(1, 0) static char *printable_line(const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);

	return text_printable(text);
}

void result_set(struct result *result, enum verdict verdict, const char *format, ...)
{
	char *old = result->reason; /* may be among the arguments */
	va_list args;

	va_start(args, format);
	result->verdict = verdict;
	result->reason = printable_line(format, args);
	va_end(args);
	g_free(old);
}

void result_add_detail(struct result *result, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(result->details, printable_line(format, args));
	va_end(args);
}

enum verdict result_outcome(const struct result *result)
{
	if (result->change == CHANGE_WORSE)
		return result->verdict == VERDICT_ERROR ? VERDICT_ERROR : VERDICT_FAIL;
	return result->change && verdict_is_red(result->verdict) ? VERDICT_XFAIL : result->verdict;
}

bool result_is_waived(const struct result *result)
{
	return g_str_has_prefix(result->reason ?: "", REASON_WAIVED);
}

bool result_needs_attention(const struct result *result)
{
	return verdict_is_red(result->verdict) || result->change == CHANGE_WORSE;
}

void result_set_again(struct result *result, const struct results *results, const char *baseline)
{
	g_autofree char *perf = text_shell_words(
				(const char *[]){ "--perf", results->perf_path, NULL }),
			*against =
				text_shell_words((const char *[]){ "--baseline", baseline, NULL });
	const char *options = results->options ?: perf;
	g_autoptr(GString) command = g_string_new(NULL);

	g_string_printf(command, "perfvet run %s%s%s", result->name, *options ? " " : "", options);
	if (result->change == CHANGE_WORSE)
		g_string_append_printf(command, " %s", against);
	g_free(result->again);
	result->again = result_needs_attention(result) ? text_printable(command->str) : NULL;
}

char *result_explain(const struct result *result)
{
	GString *text = g_string_new(NULL);

	if (result->change == CHANGE_WORSE)
		g_string_printf(text, "%s in the baseline, now %s%s%s: ", result->was ?: "not",
				verdict_name(result->verdict), result->how ? ", " : "",
				result->how ?: "");
	else if (result->since)
		g_string_printf(text, "red since %s: ", result->since);
	g_string_append(text, result->reason ?: "");
	if (result->change != CHANGE_WORSE && result->how)
		g_string_append_printf(text, "; against the baseline, %s", result->how);
	return g_string_free(text, FALSE);
}

const char *results_text(const char *text)
{
	g_autofree char *line = text ? text_printable(text) : NULL;

	return g_intern_string(line);
}

struct results *results_new(void)
{
	struct results *results = g_new0(struct results, 1);

	results->cases = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
	results->setup = g_ptr_array_new();
	results->required = g_ptr_array_new();
	return results;
}

void results_free(struct results *results)
{
	g_ptr_array_unref(results->cases);
	g_ptr_array_unref(results->setup);
	g_ptr_array_unref(results->required);
	g_free(results);
}

void results_add_note(struct results *results, const char *format, ...)
{
	g_autofree char *sentence = NULL, *both = NULL;
	va_list args;

	va_start(args, format);
	sentence = printable_line(format, args);
	va_end(args);
	both = g_strjoin(" ", results->note, sentence, NULL);
	results->note = g_intern_string(results->note ? both : sentence);
}

const char *results_describe(const struct results *results)
{
	g_autoptr(GString) text = g_string_new(results->label);

	g_string_append_printf(text, "%sperf %s", text->len ? ": " : "", results->perf_version);
	if (results->host.kernel)
		g_string_append_printf(text, " on Linux %s", results->host.kernel);
	if (results->started)
		g_string_append_printf(text, ", %s", results->started);
	return g_intern_string(text->str);
}

unsigned int results_count(const struct results *results, const char *source, enum verdict verdict)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result->verdict == verdict &&
			 (!source || g_str_equal(result->source, source));
	return count;
}

unsigned int results_count_listed(const struct results *results, const char *source,
				  enum verdict verdict)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result->listed && result->verdict == verdict &&
			 (!source || g_str_equal(result->source, source));
	return count;
}

unsigned int results_count_outcome(const struct results *results, const char *source,
				   enum verdict outcome)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result_outcome(result) == outcome &&
			 (!source || g_str_equal(result->source, source));
	return count;
}

unsigned int results_count_change(const struct results *results, enum change change)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result->change == change;
	return count;
}

unsigned int results_count_showing(const struct results *results, const char *defect)
{
	unsigned int count = 0;

	ptr_array_for_each(const struct result, result, results->cases)
		count += result->verdict != VERDICT_XPASS &&
			 g_ptr_array_find(result->defects, g_intern_string(defect), NULL);
	return count;
}

unsigned int results_count_ran(const struct results *results)
{
	return results->cases->len - results_count(results, NULL, VERDICT_SKIP);
}

unsigned int results_count_judged(const struct results *results)
{
	return results_count_ran(results) - results_count(results, NULL, VERDICT_ERROR);
}

unsigned int results_count_red(const struct results *results)
{
	return results_count_outcome(results, NULL, VERDICT_FAIL) +
	       results_count_outcome(results, NULL, VERDICT_ERROR);
}

bool results_lack_shards(const struct results *results)
{
	return results->stopped && results->cases->len == results->planned;
}

void results_require(struct results *results, const char *source)
{
	if (!g_ptr_array_find(results->required, results_text(source), NULL))
		g_ptr_array_add(results->required, (void *)results_text(source));
}

static int by_name(const void *a, const void *b)
{
	return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

void results_list_sources(const struct results *results, GPtrArray *sources)
{
	ptr_array_for_each(const struct result, result, results->cases)
		if (!g_ptr_array_find(sources, result->source, NULL))
			g_ptr_array_add(sources, (void *)result->source);
	g_ptr_array_sort(sources, by_name);
}

GHashTable *results_index(const struct results *results)
{
	GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);

	ptr_array_for_each(struct result, result, results->cases)
		g_hash_table_insert(index, result->name, result);
	return index;
}
