// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_data.h"

#include <zstd.h>

#include "decoders/file/recorded.h"
#include "decoders/trace/aux.h"
#include "tests/scratch.h"

struct sample {
	struct perf_event_header header;
	uint64_t ip, time;
};

#define SAMPLE(ip, time)                                                   \
	{                                                                  \
		{ PERF_RECORD_SAMPLE, 0, sizeof(struct sample) }, ip, time \
	}
#define ATTR                                                                        \
	{                                                                           \
		.type = PERF_TYPE_SOFTWARE, .size = sizeof(struct perf_event_attr), \
		.config = PERF_COUNT_SW_PAGE_FAULTS,                                \
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TIME                    \
	}
#define SECTION(member)                                                           \
	{                                                                         \
		offsetof(struct file, member), sizeof(((struct file *)0)->member) \
	}
#define BOTH_SAMPLES "sample  fault 0x20 time=5\nsample  fault 0x10 time=9\n"

static const struct file {
	struct perf_file_header header;
	struct {
		struct perf_event_attr attr;
		struct perf_section ids;
	} event;
	uint64_t id;
	struct sample samples[2];
	struct perf_section feature;
	uint64_t times[2];
} sound = {
	.header = { .magic = PERF_FILE_MAGIC, .size = sizeof(struct perf_file_header), .attr_size = sizeof(sound.event),
		.attrs = SECTION(event), .data = SECTION(samples), .features = { 1 << PERF_FEATURE_SAMPLE_TIME }, },
	.event = { ATTR, SECTION(id) },
	.id = 1,
	.samples = { SAMPLE(0x10, 9), SAMPLE(0x20, 5) },
	.feature = SECTION(times),
	.times = { 5, 9 },
};

/* The samples of "perf.data", with an error event for whatever is wrong with it. */
static GArray *read_samples(void)
{
	g_autoptr(Space) space = space_new();
	struct recorded *recorded = recorded_read("perf.data", space);
	GArray *samples = g_array_ref(recorded->samples);

	recorded_free(recorded);
	return samples;
}

static void assert_both_samples(void)
{
	g_autoptr(GArray) samples = read_samples();

	assert_events(samples, FIELD_TIME, BOTH_SAMPLES);
}

static const char *complaint_about(const void *bytes, size_t size)
{
	g_autoptr(GArray) samples = NULL;

	scratch_write_bytes("perf.data", bytes, size);
	samples = read_samples();
	array_for_each(const struct event, event, samples)
		if (event->kind == EVENT_ERROR)
			return event->text;
	return NULL;
}

static void add_record(GByteArray *bytes, uint32_t type, const void *body, size_t size)
{
	struct perf_event_header header = { type, 0, (uint16_t)(sizeof(header) + size) };

	g_byte_array_append(bytes, (void *)&header, sizeof(header));
	g_byte_array_append(bytes, body, (guint)size);
}

static GByteArray *start_pipe(void)
{
	static const uint64_t header[] = { PERF_FILE_MAGIC, PERF_PIPE_HEADER_SIZE };
	GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (void *)header, sizeof(header));

	add_record(bytes, PERF_RECORD_HEADER_ATTR, &sound.event.attr, sizeof(sound.event.attr));
	return bytes;
}

/* Adds a record with the next @size bytes of one zstd stream, flushed as perf does it. */
static void add_compressed(GByteArray *bytes, uint32_t type, ZSTD_CStream *zstd, const void *part,
			   size_t size)
{
	struct {
		uint64_t size;
		uint8_t packed[256];
	} body = { 0 };
	ZSTD_outBuffer out = { body.packed, sizeof(body.packed), 0 };

	assert_int_equal(
		ZSTD_compressStream2(zstd, &out, &(ZSTD_inBuffer){ part, size, 0 }, ZSTD_e_flush),
		0);
	body.size = out.pos;
	if (type == PERF_RECORD_COMPRESSED2)
		add_record(bytes, type, &body, sizeof(body));
	else
		add_record(bytes, type, body.packed, out.pos);
}

static void a_file_gives_its_samples_and_times(void **state)
{
	g_autoptr(Space) space = space_new();
	struct recorded *recorded;

	scratch_write_bytes("perf.data", &sound, sizeof(sound));
	recorded = recorded_read("perf.data", space);
	assert_events(recorded->samples, FIELD_TIME, BOTH_SAMPLES);
	assert_int_equal(recorded->sample_time.start, 5);
	assert_int_equal(recorded->sample_time.end, 9);
	recorded_free(recorded);
}

static void a_directory_is_read_from_all_its_parts(void **state)
{
	struct file head = sound;
	GError *error = NULL;

	head.header.data.size = head.header.features[0] = 0;
	scratch_write("perf.data/data.1", "");
	scratch_write_bytes("perf.data/data", &head, offsetof(struct file, samples));
	scratch_write_bytes("perf.data/data.0", &sound.samples[0], sizeof(struct sample));
	scratch_write_bytes("perf.data/data.2", &sound.samples[1], sizeof(struct sample));
	assert_both_samples();
	scratch_write("perf.data/data.4", "");
	assert_refused(perf_data_open("perf.data", &error), "data.3 is missing");
}

static void a_file_cut_anywhere_gets_a_message(void **state)
{
	for (size_t size = 0; size < sizeof(sound); size++)
		assert_contains(complaint_about(&sound, size), "perf.data: ");
}

static void damage_is_named(void **state)
{
	static const struct {
		size_t offset;
		uint8_t byte;
		const char *message;
	} rows[] = {
		{ offsetof(struct file, header.magic), 0, "not a perf.data" },
		{ offsetof(struct file, header.attr_size), 0, "describes no events" },
		{ offsetof(struct file, header.data.size) + 7, 0xff, "ends before its records do" },
		{ offsetof(struct file, event.ids.offset) + 7, 0xff, "event 0 is cut short" },
		{ offsetof(struct file, feature.size), 17, "feature 21 is cut short" },
		{ offsetof(struct file, samples[1].header.size), 0, "damaged or cut short" },
		{ offsetof(struct file, samples[1].header.size), 32, "damaged or cut short" },
		{ offsetof(struct file, samples[1].header.size), 16, "shorter than its fields" },
		{ offsetof(struct file, samples[1].header.type), PERF_RECORD_LOST, "lost records" },
	};

	table_for_each(row, rows) {
		struct file file = sound;

		((uint8_t *)&file)[row->offset] = row->byte;
		assert_contains(complaint_about(&file, sizeof(file)), row->message);
	}
}

static void any_damaged_byte_gives_a_message_or_samples(void **state)
{
	for (size_t offset = 0; offset < sizeof(sound); offset++) {
		g_autoptr(GArray) samples = NULL;
		struct file file = sound;

		((uint8_t *)&file)[offset] ^= 0xff;
		scratch_write_bytes("perf.data", &file, sizeof(file));
		samples = read_samples();
		assert_in_range(samples->len, 1, 3);
	}
}

static void a_record_may_span_two_compressed_ones(void **state)
{
	static const uint32_t types[] = { PERF_RECORD_COMPRESSED, PERF_RECORD_COMPRESSED2 };
	ZSTD_CStream *zstd = ZSTD_createCStream();
	const char *records = (const char *)sound.samples;

	table_for_each(type, types) {
		for (size_t cut = 1; cut < sizeof(sound.samples); cut += 3) {
			g_autoptr(GByteArray) bytes = start_pipe();

			ZSTD_CCtx_reset(zstd, ZSTD_reset_session_only);
			add_compressed(bytes, *type, zstd, records, cut);
			assert_contains(complaint_about(bytes->data, bytes->len),
					"ends inside a record");
			add_compressed(bytes, *type, zstd, records + cut,
				       sizeof(sound.samples) - cut);
			scratch_write_bytes("perf.data", bytes->data, bytes->len);
			assert_both_samples();
		}
	}
	ZSTD_freeCStream(zstd);
}

static void bad_records_in_a_pipe_are_named(void **state)
{
	static const struct {
		uint32_t type;
		const char *message;
	} rows[] = {
		{ PERF_RECORD_COMPRESSED, "zstd: " },
		{ PERF_RECORD_COMPRESSED2, "longer than its record" },
		{ PERF_RECORD_HEADER_ATTR, "description is cut short" },
		{ PERF_RECORD_AUXTRACE, "damaged or cut short" },
	};

	table_for_each(row, rows) {
		g_autoptr(GByteArray) bytes = start_pipe();

		add_record(bytes, row->type, "sixteen bytes...", 16);
		assert_contains(complaint_about(bytes->data, bytes->len), row->message);
	}
}

static void a_file_without_a_trace_has_no_aux(void **state)
{
	GError *error = NULL;

	assert_refused(aux_read("perf.data", &error), "perf.data");
	scratch_write_bytes("perf.data", &sound, sizeof(sound));
	assert_refused(aux_read("perf.data", &error), "holds no trace");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_file_gives_its_samples_and_times),
		scratch_test(a_directory_is_read_from_all_its_parts),
		scratch_test(a_file_cut_anywhere_gets_a_message),
		scratch_test(damage_is_named),
		scratch_test(any_damaged_byte_gives_a_message_or_samples),
		scratch_test(a_record_may_span_two_compressed_ones),
		scratch_test(bad_records_in_a_pipe_are_named),
		scratch_test(a_file_without_a_trace_has_no_aux),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
