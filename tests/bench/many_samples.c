// SPDX-License-Identifier: GPL-2.0-only
/* `many_samples COUNT > perf.data`: what `perf record -e cpu-clock` writes for one busy program. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/model/perf_format.h"

#define PID 1000
#define CODE 0x400000
#define CODE_BYTES 0x10000
#define PERIOD_NS 250000
#define SAMPLES_PER_ROUND 4096

struct sample {
	struct perf_event_header header;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time, period;
};

struct start {
	struct perf_file_header header;
	struct {
		struct perf_event_attr attr;
		struct perf_section ids;
	} event;
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		uint64_t address, size, offset;
		char path[8];
		uint64_t sample_id[2];
	} mmap;
};

static const struct perf_event_header round_end = { PERF_RECORD_FINISHED_ROUND, 0,
						    sizeof(round_end) };

static uint64_t time_of(uint64_t sample)
{
	return (sample + 1) * PERIOD_NS;
}

/* Returns the offset at which the records end. */
static uint64_t put_start(uint64_t count)
{
	uint64_t bytes =
		count * sizeof(struct sample) + count / SAMPLES_PER_ROUND * sizeof(round_end);
	const struct start start = {
		.header = { .magic = PERF_FILE_MAGIC,
			    .size = sizeof(start.header),
			    .attr_size = sizeof(start.event),
			    .attrs = { offsetof(struct start, event), sizeof(start.event) },
			    .data = { offsetof(struct start, mmap), sizeof(start.mmap) + bytes },
			    .features = { 1 << PERF_FEATURE_SAMPLE_TIME } },
		.event.attr = { .type = PERF_TYPE_SOFTWARE,
				.size = sizeof(start.event.attr),
				.sample_period = PERIOD_NS,
				.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
					       PERF_SAMPLE_PERIOD,
				.sample_id_all = 1 },
		.mmap = { { PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, sizeof(start.mmap) },
			  PID,
			  PID,
			  CODE,
			  CODE_BYTES,
			  0,
			  "/busy" },
	};

	fwrite(&start, sizeof(start), 1, stdout);
	return sizeof(start) + bytes;
}

static void put_sample(uint64_t i)
{
	const struct sample sample = { { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
					 sizeof(sample) },
				       CODE + i * 52 % CODE_BYTES,
				       PID,
				       PID,
				       time_of(i),
				       PERIOD_NS };

	fwrite(&sample, sizeof(sample), 1, stdout);
	if ((i + 1) % SAMPLES_PER_ROUND == 0)
		fwrite(&round_end, sizeof(round_end), 1, stdout);
}

int main(int argc, char **argv)
{
	uint64_t count = argc == 2 ? strtoull(argv[1], NULL, 10) : 0, end;
	const uint64_t times[] = { time_of(0), time_of(count - 1) };

	if (!count) {
		fputs("Usage: many_samples COUNT > perf.data\n", stderr);
		return 1;
	}
	end = put_start(count);
	for (uint64_t i = 0; i < count; i++)
		put_sample(i);
	fwrite(&(struct perf_section){ end + sizeof(struct perf_section), sizeof(times) },
	       sizeof(struct perf_section), 1, stdout);
	fwrite(times, sizeof(times), 1, stdout);
	return ferror(stdout) || fclose(stdout);
}
