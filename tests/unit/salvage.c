// SPDX-License-Identifier: GPL-2.0-only
/* A damaged file gives what it holds, and one that is foreign or over a limit is refused. */
#include "decoders/file/features.h"
#include "tests/draft.h"

static void a_sample_must_have_every_field(void **state)
{
	/* Each 1 or 8 counts the entries or bytes after it, or says that registers follow. */
	static const uint64_t fields[] = {
		ID, 9, TID, 77, 9, ID, 9, 0,
		55,		      /* up to the period */
		9,  1, 9,   4,	      /* a counter, a call chain and raw data */
		1,  9, 9,   9,	9, 9, /* branches, with an index and counters */
		1,  9, 9,   8,	9, 8,  9, 9,
		9, /* user registers and stack, weight, source, transaction */
		1,  9, 9,   9,	9, 9,  8, 9, /* registers, address, cgroup, page sizes and trace */
	};

	for (size_t size = 0; size <= sizeof(fields); size += sizeof(*fields)) {
		start_anew();
		draft.attr.sample_type = PERF_SAMPLE_WEIGHT_STRUCT - 1;
		draft.attr.branch_sample_type =
			PERF_SAMPLE_BRANCH_HW_INDEX | PERF_BRANCH_HAS_COUNTERS;
		draft.attr.sample_regs_user = 5;
		draft.attr.sample_regs_intr = 2;
		add_record(PERF_RECORD_SAMPLE, 0, fields, size);
		if (size < sizeof(fields))
			assert_flaw("shorter than its fields");
	}
	assert_sound();
	assert_int_equal(draft.file_checks->times.first, 77);
	assert_int_equal(the_event()->period, 55);
	assert_int_equal(draft.file_checks->sampled_trace, 8);
}

static void a_file_cut_anywhere_gives_what_it_holds(void **state)
{
	add_samples();
	set_feature(SAMPLE_TIME, 10, 30);
	for (guint size = 0; size < sizeof(struct draft_start) + draft.records->len + 32; size++) {
		GByteArray *file = g_byte_array_set_size(as_file(), size);
		g_autofree char *place = g_strdup_printf("draft: at offset %u: the file ", size);
		GError *error = NULL;

		if (size < sizeof(struct draft_start)) {
			assert_refused(file_checks_of(file, &error), "draft: at offset ");
			continue;
		}
		assert_contains(flaw_of(file), place);
		assert_int_equal(file_checks_count(draft.file_checks, PERF_RECORD_SAMPLE),
				 MIN(3, (size - sizeof(struct draft_start)) / 32));
	}
}

static void a_cut_trace_gives_its_whole_frames(void **state)
{
	add(AUXTRACE_INFO, 0, AUXTRACE_CS_ETM);
	add(AUXTRACE, 0, 4096, 0, 0, 0, 0);
	append(draft.records, WORDS(1, 2, 3, 4, 5));
	assert_contains(flaw_of(as_pipe()), "the last 88 bytes");
	assert_int_equal(
		g_array_index(draft.file_checks->streams, struct file_checks_stream, 0).bytes, 32);
	assert_int_equal(file_checks_count(draft.file_checks, PERF_RECORD_AUXTRACE), 0);
}

static void the_header_of_a_directory_is_not_the_whole(void **state)
{
	add_samples();
	set_feature(DIR_FORMAT, 1);
	assert_flaw("name their directory");
}

static void an_unfinished_file_gives_its_records(void **state)
{
	GByteArray *file;

	add_samples();
	file = as_file();
	((struct perf_file_header *)file->data)->data.size = 0;
	((struct perf_file_header *)file->data)->features[0] = 0xffff;
	assert_contains(flaw_of(file), "as when perf is killed");
	assert_int_equal(the_event()->samples, 3);
}

static void stray_bytes_are_damage(void **state)
{
	add_samples();
	assert_contains(flaw_of(append(as_file(), "[ perf record ]", 15)), "15 stray bytes");
	assert_int_equal(the_event()->samples, 3);
	assert_contains(flaw_of(append(as_pipe(), "[ perf record ]", 15)),
			"last 15 bytes are stray");
	assert_int_equal(the_event()->samples, 3);
}

static void other_files_are_refused_with_the_cause(void **state)
{
	GError *error = NULL;

	assert_refused(file_checks_of(append(NULL, "", 0), &error), "offset 0: the file is empty");
	assert_refused(file_checks_of(append(NULL, "\177ELF", 4), &error),
		       "offset 0: not a perf.data");
	assert_refused(file_checks_of(append(NULL, "2ELIFREP", 8), &error),
		       "ends inside its header");
	add_samples();
	append(draft.records, WORDS(0, 0));
	assert_refused(file_checks_of(as_file(), &error), "a record that is damaged");
}

static bool pass(const struct perf_record *record, void *context, GError **error)
{
	return true;
}

static void a_pipe_gives_its_header_once(void **state)
{
	g_autoptr(GHashTable) ids = NULL;
	g_autofree char *arch = NULL;

	add(HEADER_FEATURE, 0, PERF_FEATURE_ARCH, 4 | (uint64_t)'m' << 32);
	add(HEADER_FEATURE, 0, UINT64_MAX, 1);
	add(HEADER_BUILD_ID, PERF_BUILD_ID_HAS_SIZE, 0xcdab00000000, 0, 0, 2 | (uint64_t)'f' << 32);
	assert_string_equal(flaw_of(as_pipe()), "");
	assert_true(perf_data_walk(draft.file_checks->data, pass, NULL, NULL));
	assert_int_equal(draft.file_checks->data->attrs->len, 1);
	assert_string_equal(arch = feature_string(draft.file_checks->data, PERF_FEATURE_ARCH), "m");
	ids = feature_build_ids(draft.file_checks->data);
	assert_string_equal(g_hash_table_lookup(ids, "f"), "abcd");
}

static void unknown_records_are_counted_up_to_a_limit(void **state)
{
	GError *error = NULL;

	add_record(60, 0, WORDS(1));
	for (uint32_t i = 0; i < 2 * FILE_CHECKS_MAX_UNKNOWN_TYPES; i++)
		add_record(UINT32_MAX - i / 2, 0, WORDS(1));
	add_samples();
	assert_sound();
	assert_int_equal(file_checks_count(draft.file_checks, 60), 1);
	assert_int_equal(file_checks_count(draft.file_checks, UINT32_MAX), 2);
	assert_int_equal(the_event()->samples, 3);
	add_record(1000, 0, WORDS(1));
	assert_refused(file_checks_of(as_file(), &error), "limit of 256 unknown types");
}

static void too_many_events_are_refused(void **state)
{
	GError *error = NULL;

	for (int i = 0; i < PERF_DATA_MAX_EVENTS; i++)
		add_record(PERF_RECORD_HEADER_ATTR, 0, &draft.attr, sizeof(draft.attr));
	assert_refused(file_checks_of(as_pipe(), &error), "limit of 16384 events");
}

/* A zstd frame of run-length blocks. Bytes of 0xff are records of the greatest size. */
static void endless_inflation_is_refused(void **state)
{
	g_autoptr(GByteArray) frame = append(NULL, "\x28\xb5\x2f\xfd\0\x38", 6);
	GError *error = NULL;

	for (int i = 0; i < 4000; i++)
		append(frame, "\x02\0\x10\xff", 4);
	add_record(PERF_RECORD_COMPRESSED, 0, frame->data, frame->len);
	assert_refused(file_checks_of(as_file(), &error), "limit of 4096-fold compression");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		draft_test(a_sample_must_have_every_field),
		draft_test(a_file_cut_anywhere_gives_what_it_holds),
		draft_test(a_cut_trace_gives_its_whole_frames),
		draft_test(the_header_of_a_directory_is_not_the_whole),
		draft_test(an_unfinished_file_gives_its_records),
		draft_test(stray_bytes_are_damage),
		draft_test(other_files_are_refused_with_the_cause),
		draft_test(a_pipe_gives_its_header_once),
		draft_test(unknown_records_are_counted_up_to_a_limit),
		draft_test(too_many_events_are_refused),
		draft_test(endless_inflation_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
