// SPDX-License-Identifier: GPL-2.0-only
/* Each invariant holds on a sound file and fails on a wrong one, and each limit refuses. */
#include "decoders/survey/survey.h"

#include "decoders/file/features.h"
#include "tests/test.h"

#define TID (100ULL << 32 | 100)
#define ID 7
#define SECOND 1000000000ULL
#define OUT PERF_RECORD_MISC_SWITCH_OUT
#define NONE UINT32_MAX
#define ID_FIELDS (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)
#define BOTH_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

#define WORDS(...) (const uint64_t[]){ __VA_ARGS__ }, sizeof((const uint64_t[]){ __VA_ARGS__ })
#define add(type, misc, ...) add_record(PERF_RECORD_##type, misc, WORDS(__VA_ARGS__))
#define set_feature(name, ...) set_feature_bytes(PERF_FEATURE_##name, WORDS(__VA_ARGS__))
#define draft_test(test) cmocka_unit_test_setup_teardown(test, start_draft, drop_draft)

/* The file that a test is putting together: one event, with the ids ID and ID + 1. */
static struct {
	struct perf_event_attr attr;
	GByteArray *records, *features[64];
	struct survey *survey;
} draft;

static const struct start {
	struct perf_file_header header;
	struct {
		struct perf_event_attr attr;
		struct perf_section ids;
	} event;
	uint64_t ids[2];
} blank = {
	.header = { PERF_FILE_MAGIC, sizeof(blank.header), sizeof(blank.event),
		    .attrs = { offsetof(struct start, event), sizeof(blank.event) },
		    .data = { sizeof(blank) } },
	.event.ids = { offsetof(struct start, ids), sizeof(blank.ids) },
	.ids = { ID, ID + 1 },
};

static GByteArray *append(GByteArray *bytes, const void *part, size_t size)
{
	return g_byte_array_append(bytes ?: g_byte_array_new(), part, (guint)size);
}

static int start_draft(void **state)
{
	draft.attr = (struct perf_event_attr){ .size = sizeof(draft.attr),
					       .sample_type = ID_FIELDS,
					       .sample_id_all = 1,
					       .inherit = 1 };
	draft.records = g_byte_array_new();
	return 0;
}

static int drop_draft(void **state)
{
	g_clear_pointer(&draft.survey, survey_free);
	g_clear_pointer(&draft.records, g_byte_array_unref);
	table_for_each(feature, draft.features)
		g_clear_pointer(feature, g_byte_array_unref);
	return 0;
}

static void start_anew(void)
{
	drop_draft(NULL);
	start_draft(NULL);
}

static void add_record(uint32_t type, uint16_t misc, const void *body, size_t size)
{
	struct perf_event_header header = { type, misc, (uint16_t)(sizeof(header) + size) };

	append(append(draft.records, &header, sizeof(header)), body, size);
}

static void set_feature_bytes(unsigned int bit, const void *bytes, size_t size)
{
	g_clear_pointer(&draft.features[bit], g_byte_array_unref);
	draft.features[bit] = append(NULL, bytes, size);
}

static void set_command(const char *line)
{
	g_auto(GStrv) words = g_strsplit(line, " ", 0);

	set_feature_bytes(PERF_FEATURE_CMDLINE, &(uint32_t){ g_strv_length(words) },
			  sizeof(uint32_t));
	list_for_each(word, words) {
		uint32_t size = (uint32_t)strlen(*word) + 1;

		append(append(draft.features[PERF_FEATURE_CMDLINE], &size, sizeof(size)), *word,
		       size);
	}
}

static GByteArray *as_file(void)
{
	struct start start = blank;
	uint64_t offset = sizeof(start) + draft.records->len;
	GByteArray *file;

	start.event.attr = draft.attr;
	start.header.data.size = draft.records->len;
	for (unsigned int bit = 0; bit < G_N_ELEMENTS(draft.features); bit++) {
		start.header.features[0] |= (uint64_t) !!draft.features[bit] << bit;
		offset += draft.features[bit] ? sizeof(struct perf_section) : 0;
	}
	file = append(append(NULL, &start, sizeof(start)), draft.records->data, draft.records->len);
	table_for_each(feature, draft.features) {
		if (*feature) {
			append(file, WORDS(offset, (*feature)->len));
			offset += (*feature)->len;
		}
	}
	table_for_each(feature, draft.features)
		if (*feature)
			append(file, (*feature)->data, (*feature)->len);
	return file;
}

static GByteArray *as_pipe(void)
{
	struct perf_event_header header = { PERF_RECORD_HEADER_ATTR, 0,
					    sizeof(header) + sizeof(draft.attr) };
	GByteArray *pipe = append(NULL, WORDS(PERF_FILE_MAGIC, PERF_PIPE_HEADER_SIZE));

	append(append(pipe, &header, sizeof(header)), &draft.attr, sizeof(draft.attr));
	return append(pipe, draft.records->data, draft.records->len);
}

/* Takes @file. Leaves the survey in the draft too. */
static struct survey *survey_of(GByteArray *file, GError **error)
{
	g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(file);
	struct perf_data *data = perf_data_salvage_bytes("draft", bytes, error);

	g_clear_pointer(&draft.survey, survey_free);
	return draft.survey = data ? survey_data(data, NULL, error) : NULL;
}

/* The only flaw of @file, or "". */
static const char *flaw_of(GByteArray *file)
{
	g_assert_nonnull(survey_of(file, NULL));
	assert_in_range(draft.survey->flaws->len, 0, 1);
	return draft.survey->flaws->len ? draft.survey->flaws->pdata[0] : "";
}

#define assert_sound() assert_string_equal(flaw_of(as_file()), "")
#define assert_flaw(words) assert_contains(flaw_of(as_file()), words)

static void add_samples(void)
{
	add(SAMPLE, 0, TID, 20, 0);
	add(SAMPLE, 0, TID, 30, 0);
	add(SAMPLE, 0, TID, 10, 1);
}

static void header_times_must_be_the_samples(void **state)
{
	static const uint64_t wrong[][2] = { { 9, 30 },
					     { 11, 30 },
					     { 10, 29 },
					     { 10, 31 },
					     { 20, 10 },
					     { 0, 30 },
					     { UINT64_MAX, UINT64_MAX } };

	add_samples();
	set_feature(SAMPLE_TIME, 10, 30);
	assert_sound();
	table_for_each(times, wrong) {
		set_feature(SAMPLE_TIME, (*times)[0], (*times)[1]);
		assert_flaw("but the samples' are 10 to 30 ns");
	}
}

static void a_sample_that_comes_rounds_late_may_be_misplaced(void **state)
{
	add_samples();
	add_record(PERF_RECORD_FINISHED_ROUND, 0, NULL, 0);
	add(SAMPLE, 0, TID, 5, 0);
	set_feature(SAMPLE_TIME, 10, 5);
	assert_sound();
	assert_int_equal(draft.survey->times.first, 5);
	assert_int_equal(draft.survey->times.last, 30);
}

static void a_trace_may_widen_the_header_times(void **state)
{
	add(AUXTRACE_INFO, 0, AUXTRACE_CS_ETM);
	add_samples();
	set_feature(SAMPLE_TIME, 5, 35);
	assert_sound();
	set_feature(SAMPLE_TIME, 15, 35);
	assert_flaw("sample times are 15 to 35");
}

static void known_defects_are_no_flaws(void **state)
{
	static const struct {
		const char *command;
		quirk_set defects;
	} rows[] = {
		{ "perf record -B", 0 },
		{ "perf record --buildid-all -N", 0 },
		{ "perf record -N", QUIRK_BIT(QUIRK_SAMPLE_TIME_LOST_WITHOUT_CACHE) },
		{ "perf record -B --timestamp-boundary",
		  QUIRK_BIT(QUIRK_SAMPLE_TIME_LOST_WITHOUT_BUILD_IDS) },
		{ "perf record --buildid-mmap", QUIRK_BIT(QUIRK_SAMPLE_TIME_LOST_WITHOUT_REREAD) },
	};

	add_samples();
	set_feature(SAMPLE_TIME, 0, 0);
	table_for_each(row, rows) {
		set_command(row->command);
		assert_sound();
		assert_int_equal(draft.survey->defects, row->defects);
	}
	draft.attr.sample_type = PERF_SAMPLE_TID;
	set_feature(SAMPLE_TIME, UINT64_MAX, UINT64_MAX);
	assert_sound();
	assert_int_equal(draft.survey->defects, QUIRK_BIT(QUIRK_SAMPLE_TIME_ALL_ONES));
}

/* A record a second for each of @kinds: in, out, exit, or a blank for none. The last comes first.
 */
static void add_turns(const char *kinds)
{
	for (uint64_t i = strlen(kinds); i; i--) {
		if (kinds[i - 1] == 'x')
			add(EXIT, 0, TID, TID, 0, TID, i * SECOND, 0);
		else if (kinds[i - 1] != ' ')
			add(SWITCH, kinds[i - 1] == 'o' ? OUT : 0, TID, i * SECOND, 0);
	}
}

static void switches_must_alternate_in_time(void **state)
{
	static const struct {
		const char *kinds, *flaw;
	} rows[] = {
		{ "oioi" },
		{ "ioixioi" },
		{ "oi io", "1; first, task 100 switches in twice in a row at 4000000000 ns" },
		{ "oiooiio", "2; first, task 100 switches out twice in a row at 4000000000 ns" },
	};

	table_for_each(row, rows) {
		start_anew();
		add_turns(row->kinds);
		if (row->flaw)
			assert_flaw(row->flaw);
		else
			assert_sound();
	}
}

static void cpu_wide_switches_alternate_on_each_cpu(void **state)
{
	add(SWITCH_CPU_WIDE, OUT, TID, 0, 1, 0);
	add(SWITCH_CPU_WIDE, OUT, TID, 0, 2, 1);
	add(SWITCH_CPU_WIDE, 0, 0, TID, 3, 1);
	assert_sound();
	add(SWITCH_CPU_WIDE, 0, 0, TID + 1, 4, 1);
	assert_flaw("CPU 1 switches in twice in a row at 4 ns");
}

static void losses_and_pauses_excuse_unpaired_switches(void **state)
{
	add_turns("oiio");
	set_command("perf record --control=fifo:a");
	assert_sound();
	set_command("perf record");
	assert_flaw("unpaired");
	draft.attr.write_backward = 1;
	assert_sound();
	draft.attr.write_backward = 0;
	add(LOST, 0, ID, 3, TID, 1, 0);
	assert_sound();
	assert_int_equal(draft.survey->losses.records, 3);
	assert_int_equal(draft.survey->switches.unpaired, 1);
	assert_string_equal(draft.survey->switches.excuse, "records were lost");
}

static void without_cpus_only_the_edges_may_have_holes(void **state)
{
	draft.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	add(SWITCH, OUT, TID, SECOND);
	add(SWITCH, OUT, TID, SECOND + 1);
	add(SWITCH, 0, TID, 2 * SECOND);
	add(SWITCH, 0, TID, 2 * SECOND + 1);
	assert_sound();
	add(EXIT, 0, TID, TID, 0, TID, 2 * SECOND + 2);
	assert_flaw("1; first, task 100 switches in twice");
	draft.attr.enable_on_exec = 1;
	assert_flaw("2; first, task 100 switches out twice");
}

static void read_counters(uint64_t format)
{
	draft.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_READ;
	draft.attr.read_format = BOTH_TIMES | PERF_FORMAT_ID | format;
}

static const struct survey_event *the_event(void)
{
	return &g_array_index(draft.survey->events, struct survey_event, 0);
}

static void running_must_be_within_enabled(void **state)
{
	read_counters(0);
	add(SAMPLE, 0, TID, 5, 100, 100, ID);
	assert_sound();
	add(SAMPLE, 0, TID, 6, 200, 201, ID);
	assert_flaw("time_running exceeds time_enabled: 1, the first at offset ");
	add(READ, 0, TID, 7, 300, 301, ID, TID);
	add(STAT, 0, ID, 0, 8, 400, 401);
	assert_flaw("time_enabled: 3, ");
	assert_flaw("201 of 200 ns");
}

static void counts_are_scaled_by_their_last_times(void **state)
{
	read_counters(PERF_FORMAT_GROUP);
	add(SAMPLE, 0, TID, 2, 400, 100, 30, ID, 3, ID + 1);
	add(SAMPLE, 0, TID, 2, 200, 100, 10, ID, 1, ID + 1);
	assert_sound();
	assert_int_equal(the_event()->value, 33);
	assert_int_equal(the_event()->scaled, 132);
}

static void migration_is_not_multiplexing(void **state)
{
	read_counters(0);
	add(ID_INDEX, 0, 2, ID, 0, 0, 100, ID + 1, 1, 1, 100);
	add(SAMPLE, 0, TID, 30, 300, 300, ID);
	add(SAMPLE, 0, TID, 10, 400, 100, ID + 1);
	assert_sound();
	assert_int_equal(the_event()->scaled, 40);
}

/* Sixteen bytes of trace on @cpu. Returns the record's offset. */
static uint64_t add_trace(uint32_t cpu, uint64_t position)
{
	uint64_t offset = sizeof(blank) + draft.records->len;

	add_record(PERF_RECORD_AUXTRACE, 0,
		   &(struct perf_auxtrace){ 16, position, 0, 0, cpu == NONE ? 100 : NONE, cpu },
		   sizeof(struct perf_auxtrace));
	append(draft.records, WORDS(0x8202820282028202, 0x8202820282028202));
	return offset;
}

static void the_index_must_list_the_trace(void **state)
{
	uint64_t first = add_trace(0, 0), second;

	assert_flaw("no AUXTRACE_INFO");
	add(AUXTRACE_INFO, 0, AUXTRACE_INTEL_PT);
	second = add_trace(1, 0);
	set_feature(AUXTRACE, 2, first, 48, second, 48);
	assert_sound();
	assert_int_equal(draft.survey->streams->len, 2);
	assert_int_equal(g_array_index(draft.survey->streams, struct survey_stream, 1).psbs, 1);
	set_feature(AUXTRACE, 2, first, 48, second + 8, 48);
	assert_flaw("index lacks the record at offset");
	set_feature(AUXTRACE, 1, first, 48);
	assert_flaw("index lacks the record at offset");
	set_feature(AUXTRACE, UINT64_MAX, first, 48, second, 48);
	assert_flaw("index has 18446744073709551615 entries for 2 records");
}

static void announced_trace_must_be_there(void **state)
{
	static const uint32_t cpus[] = { 1, NONE };

	table_for_each(cpu, cpus) {
		start_anew();
		add(AUXTRACE_INFO, 0, AUXTRACE_CS_ETM);
		add(AUX, 0, 0, 16, PERF_AUX_FLAG_TRUNCATED, TID, 1, 1);
		add(AUX, 0, 900, 900, PERF_AUX_FLAG_OVERWRITE, TID, 2, 1);
		add_trace(*cpu, 0);
		assert_sound();
		assert_int_equal(draft.survey->losses.truncated, 1);
		add(AUX, 0, 16, 32, 0, TID, 3, 1);
		assert_flaw(*cpu == NONE ? "task 100: AUX records announce 48" :
					   "CPU 1: AUX records announce 48");
		add_trace(*cpu, 32);
		assert_flaw("but the file has 32 up to 48");
		add_trace(*cpu, 16);
		assert_sound();
	}
}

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
	assert_int_equal(draft.survey->times.first, 77);
	assert_int_equal(the_event()->period, 55);
	assert_int_equal(draft.survey->sampled_trace, 8);
}

static void a_file_cut_anywhere_gives_what_it_holds(void **state)
{
	add_samples();
	set_feature(SAMPLE_TIME, 10, 30);
	for (guint size = 0; size < sizeof(blank) + draft.records->len + 32; size++) {
		GByteArray *file = g_byte_array_set_size(as_file(), size);
		g_autofree char *place = g_strdup_printf("draft: at offset %u: the file ", size);
		GError *error = NULL;

		if (size < sizeof(blank)) {
			assert_refused(survey_of(file, &error), "draft: at offset ");
			continue;
		}
		assert_contains(flaw_of(file), place);
		assert_int_equal(survey_count(draft.survey, PERF_RECORD_SAMPLE),
				 MIN(3, (size - sizeof(blank)) / 32));
	}
}

static void a_cut_trace_gives_its_whole_frames(void **state)
{
	add(AUXTRACE_INFO, 0, AUXTRACE_CS_ETM);
	add(AUXTRACE, 0, 4096, 0, 0, 0, 0);
	append(draft.records, WORDS(1, 2, 3, 4, 5));
	assert_contains(flaw_of(as_pipe()), "the last 88 bytes");
	assert_int_equal(g_array_index(draft.survey->streams, struct survey_stream, 0).bytes, 32);
	assert_int_equal(survey_count(draft.survey, PERF_RECORD_AUXTRACE), 0);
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

	assert_refused(survey_of(append(NULL, "", 0), &error), "offset 0: the file is empty");
	assert_refused(survey_of(append(NULL, "\177ELF", 4), &error), "offset 0: not a perf.data");
	assert_refused(survey_of(append(NULL, "2ELIFREP", 8), &error), "other byte order");
	assert_refused(survey_of(append(NULL, "PERFFILE", 8), &error), "first format");
	add_samples();
	append(draft.records, WORDS(0, 0));
	assert_refused(survey_of(as_file(), &error), "a record that is damaged");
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
	assert_true(perf_data_walk(draft.survey->data, pass, NULL, NULL));
	assert_int_equal(draft.survey->data->attrs->len, 1);
	assert_string_equal(arch = feature_string(draft.survey->data, PERF_FEATURE_ARCH), "m");
	ids = feature_build_ids(draft.survey->data);
	assert_string_equal(g_hash_table_lookup(ids, "f"), "abcd");
}

static void unknown_records_are_counted_up_to_a_limit(void **state)
{
	GError *error = NULL;

	add_record(60, 0, WORDS(1));
	for (uint32_t i = 0; i < 2 * SURVEY_MAX_UNKNOWN_TYPES; i++)
		add_record(UINT32_MAX - i / 2, 0, WORDS(1));
	add_samples();
	assert_sound();
	assert_int_equal(survey_count(draft.survey, 60), 1);
	assert_int_equal(survey_count(draft.survey, UINT32_MAX), 2);
	assert_int_equal(the_event()->samples, 3);
	add_record(1000, 0, WORDS(1));
	assert_refused(survey_of(as_file(), &error), "limit of 256 unknown types");
}

static void too_many_events_are_refused(void **state)
{
	GError *error = NULL;

	for (int i = 0; i < PERF_DATA_MAX_EVENTS; i++)
		add_record(PERF_RECORD_HEADER_ATTR, 0, &draft.attr, sizeof(draft.attr));
	assert_refused(survey_of(as_pipe(), &error), "limit of 16384 events");
}

/* A zstd frame of run-length blocks. Bytes of 0xff are records of the greatest size. */
static void endless_inflation_is_refused(void **state)
{
	g_autoptr(GByteArray) frame = append(NULL, "\x28\xb5\x2f\xfd\0\x38", 6);
	GError *error = NULL;

	for (int i = 0; i < 4000; i++)
		append(frame, "\x02\0\x10\xff", 4);
	add_record(PERF_RECORD_COMPRESSED, 0, frame->data, frame->len);
	assert_refused(survey_of(as_file(), &error), "limit of 4096-fold compression");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		draft_test(header_times_must_be_the_samples),
		draft_test(a_sample_that_comes_rounds_late_may_be_misplaced),
		draft_test(a_trace_may_widen_the_header_times),
		draft_test(known_defects_are_no_flaws),
		draft_test(switches_must_alternate_in_time),
		draft_test(cpu_wide_switches_alternate_on_each_cpu),
		draft_test(losses_and_pauses_excuse_unpaired_switches),
		draft_test(without_cpus_only_the_edges_may_have_holes),
		draft_test(running_must_be_within_enabled),
		draft_test(counts_are_scaled_by_their_last_times),
		draft_test(migration_is_not_multiplexing),
		draft_test(the_index_must_list_the_trace),
		draft_test(announced_trace_must_be_there),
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
