// SPDX-License-Identifier: GPL-2.0-only
/* A header of either format is read, and one that contradicts itself is a flaw. */
#include "decoders/file/features.h"
#include "tests/draft.h"

#define NAME_BYTES 64

/* An entry for @name with the id "ab00...", which is @surplus bytes longer than it says. */
static void add_build_id(const char *name, bool with_pid, size_t surplus)
{
	GByteArray **table = &draft.features[PERF_FEATURE_BUILD_ID];
	size_t skipped = with_pid ? 0 : sizeof(pid_t);
	struct {
		struct perf_build_id body;
		char name[2 * NAME_BYTES];
	} entry = { { .pid = -1, .id = { 0xab } } };
	size_t size = sizeof(entry.body) - skipped + NAME_BYTES;
	struct perf_event_header header = { .size = (uint16_t)(sizeof(header) + size) };

	g_strlcpy(entry.name, name, NAME_BYTES);
	*table = append(append(*table, &header, sizeof(header)), (char *)&entry + skipped,
			size + surplus);
}

static GByteArray *in_first_format(GByteArray *file)
{
	((struct perf_file_header *)file->data)->magic = PERF_FILE_MAGIC_V1;
	return file;
}

static void the_first_format_is_read(void **state)
{
	GByteArray *file;

	add_samples();
	assert_string_equal(flaw_of(in_first_format(as_pipe())), "");
	assert_int_equal(the_event()->samples, 3);
	assert_string_equal(flaw_of(in_first_format(as_file())), "");
	assert_int_equal(the_event()->samples, 3);

	file = in_first_format(as_file());
	((struct perf_file_header *)file->data)->size = offsetof(struct perf_file_header, features);
	((struct perf_file_header *)file->data)->features[0] = UINT64_MAX;
	assert_string_equal(flaw_of(file), "");
	assert_int_equal(the_event()->samples, 3);
}

static void its_byte_order_is_told_by_the_size(void **state)
{
	GByteArray *pipe =
		append(NULL, WORDS(PERF_FILE_MAGIC_V1, GUINT64_SWAP_LE_BE(PERF_PIPE_HEADER_SIZE)));

	assert_non_null(file_checks_of(pipe, NULL));
	assert_true(draft.file_checks->data->swapped && draft.file_checks->data->piped);
}

static void its_build_ids_may_lack_a_pid(void **state)
{
	g_autoptr(GHashTable) ids = NULL;

	add_samples();
	add_build_id("[kernel.kallsyms]", false, 0);
	add_build_id("/bin/sh", false, 0);
	assert_string_equal(flaw_of(in_first_format(as_file())), "");
	ids = feature_build_ids(draft.file_checks->data);
	assert_true(g_str_has_prefix(g_hash_table_lookup(ids, "/bin/sh"), "ab00"));
}

static void build_ids_must_fill_their_table(void **state)
{
	add_samples();
	add_build_id("/a", true, 0);
	add_build_id("/b", true, 0);
	assert_sound();
	add_build_id("/c", true, 36);
	add_build_id("/d", true, 0);
	assert_flaw("build-id table is malformed: its last 136 bytes cannot be read, from entry 4");
}

static void a_feature_must_hold_what_it_announces(void **state)
{
	static const struct {
		enum perf_feature feature;
		const char *name;
		uint32_t words[5], count;
	} rows[] = {
		{ PERF_FEATURE_HOSTNAME, "HOSTNAME", { 4, 'a' }, 2 },
		{ PERF_FEATURE_NRCPUS, "NRCPUS", { 2, 2 }, 2 },
		{ PERF_FEATURE_CMDLINE, "CMDLINE", { 2, 4, 'a', 4, 'b' }, 5 },
		{ PERF_FEATURE_EVENT_DESC, "EVENT_DESC", { 1, 0, 0, 4, 'a' }, 5 },
		{ PERF_FEATURE_PMU_MAPPINGS, "PMU_MAPPINGS", { 1, 9, 4, 'a' }, 4 },
		{ PERF_FEATURE_GROUP_DESC, "GROUP_DESC", { 1, 4, 'a', 0, 1 }, 5 },
		{ PERF_FEATURE_SAMPLE_TIME, "SAMPLE_TIME", { 0 }, 4 },
	};

	table_for_each(row, rows) {
		start_anew();
		add_samples();
		set_feature_bytes(row->feature, row->words, row->count * sizeof(uint32_t));
		assert_sound();
		set_feature_bytes(row->feature, row->words, row->count * sizeof(uint32_t) - 1);
		assert_flaw(row->name);
	}
}

static void events_must_not_lie_among_the_records(void **state)
{
	GByteArray *file;

	add_samples();
	file = as_file();
	((struct perf_file_header *)file->data)->data.offset =
		offsetof(struct draft_start, event.ids);
	assert_contains(flaw_of(file), "events are written over the records");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		draft_test(the_first_format_is_read),
		draft_test(its_byte_order_is_told_by_the_size),
		draft_test(its_build_ids_may_lack_a_pid),
		draft_test(build_ids_must_fill_their_table),
		draft_test(a_feature_must_hold_what_it_announces),
		draft_test(events_must_not_lie_among_the_records),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
