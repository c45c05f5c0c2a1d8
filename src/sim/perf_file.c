// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/perf_file.h"

#include <string.h>

#include "src/base/each.h"
#include "src/sim/perf_writer.h"
#include "src/sim/tracepoints.h"

/* The trace event's spare ids follow its own. The other event has an id for each buffer. */
#define FIRST_SAMPLE_ID(layout) (SIM_TRACE_ID + 1 + (layout)->spare_ids)

struct perf_file {
	struct perf_writer *writer;
	struct perf_file_spec spec;
	const struct layout *layout;

	GArray *index; /* the section of each AUXTRACE record */
	uint64_t first_time, last_time;
};

static void put_pair(struct perf_file *file, uint32_t first, uint32_t second)
{
	perf_writer_put(file->writer, (uint32_t[]){ first, second }, 2 * sizeof(uint32_t));
}

static void put_word(struct perf_file *file, uint64_t word)
{
	perf_writer_put(file->writer, &word, sizeof(word));
}

static struct perf_event_attr attr_of(const struct perf_file_spec *spec, bool other)
{
	const struct layout *layout = &spec->system->layout;

	struct perf_event_attr attr = {
		.type = other ? PERF_TYPE_SOFTWARE : SIM_PMU_TYPE,
		.config = other ? PERF_COUNT_SW_PAGE_FAULTS : spec->config,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_IDENTIFIER |
			       (layout->timed ? PERF_SAMPLE_TIME : 0) |
			       (layout->per_cpu ? PERF_SAMPLE_CPU : 0) |
			       (other && spec->sample_bytes ? PERF_SAMPLE_AUX : 0),
		.sample_id_all = 1,
		.exclude_kernel = !layout->kernel,
		.exclude_hv = 1,
		.exclude_guest = layout->modifier == MODIFIER_HOST,
		.exclude_host = layout->modifier == MODIFIER_GUEST,
		.read_format = PERF_FORMAT_ID,
		.context_switch = spec->switches && !other && !layout->sched_switch,
		.aux_sample_size = other ? spec->sample_bytes : 0,
	};

	if (other && layout->sched_switch) {
		attr.type = PERF_TYPE_TRACEPOINT;
		attr.config = TRACEPOINT_SCHED_SWITCH;
		attr.sample_type |= PERF_SAMPLE_RAW;
	}
	return attr;
}

/* Tells which buffer the trace in a sample is from. */
static void put_id_index(struct perf_file *file)
{
	const struct layout *layout = file->layout;
	g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	g_array_append_vals(words, &(uint64_t){ layout_buffers(layout) }, 1);
	for (guint i = 0; i < layout_buffers(layout); i++) {
		const uint64_t entry[] = { FIRST_SAMPLE_ID(layout) + i, i,
					   layout->per_cpu ? layout->first_cpu + i : UINT64_MAX,
					   layout->per_cpu ?
						   UINT64_MAX :
						   traced_task(file->spec.system, i)->tid };

		g_array_append_vals(words, entry, G_N_ELEMENTS(entry));
	}
	perf_file_record(file, PERF_RECORD_ID_INDEX, 0, words->data, words->len * sizeof(uint64_t),
			 NULL);
}

struct perf_file *perf_file_create(const char *path, const struct perf_file_spec *spec,
				   GError **error)
{
	const struct layout *layout = &spec->system->layout;
	const struct perf_writer_event events[] = {
		{ attr_of(spec, false), SIM_TRACE_ID, 1 + layout->spare_ids },
		{ attr_of(spec, true), FIRST_SAMPLE_ID(layout), layout_buffers(layout) },
	};
	struct perf_writer *writer = perf_writer_create(
		path,
		&(struct perf_writer_spec){
			events, 1U + (layout->sampled || layout->sched_switch),
			space_program(traced_task(spec->system, 0)->space)->arch,
			layout_cpu_end(layout),
			layout->others_offline ? layout->cpus : layout_cpu_end(layout), spec->pipe,
			layout->directory, .cpuid = layout->cpuid },
		error);
	struct perf_file *file;

	if (!writer)
		return NULL;
	file = g_new(struct perf_file, 1);
	*file = (struct perf_file){ writer, *spec, layout,
				    g_array_new(FALSE, FALSE, sizeof(struct perf_section)) };
	if (layout->sampled)
		put_id_index(file);
	return file;
}

static size_t sample_id_bytes(const struct layout *layout)
{
	return (1U + layout->timed + layout->per_cpu) * sizeof(uint64_t);
}

static void put_sample_id(struct perf_file *file, const struct sample_id *id)
{
	put_pair(file, id->pid, id->tid);
	if (file->layout->timed)
		put_word(file, id->time);
	if (file->layout->per_cpu)
		put_pair(file, id->cpu, 0);
}

void perf_file_record(struct perf_file *file, uint32_t type, uint16_t misc, const void *body,
		      size_t size, const struct sample_id *id)
{
	perf_writer_begin(file->writer, type, misc,
			  perf_padded(size) +
				  (id ? sample_id_bytes(file->layout) + sizeof(uint64_t) : 0));
	perf_writer_put_padded(file->writer, body, size);
	if (!id)
		return;
	put_sample_id(file, id);
	put_word(file, SIM_TRACE_ID);
}

struct sample_id perf_file_sample_id(const struct perf_file *file, const struct step *step)
{
	return (struct sample_id){ step->pid, step->tid, step->cpu,
				   tsc_clock_ns(&file->spec.system->clock, step->tsc) };
}

void perf_file_update_sample_times(struct perf_file *file, uint64_t time)
{
	if (!file->layout->timed)
		return;
	file->first_time = MIN(file->first_time ?: time, time);
	file->last_time = MAX(file->last_time, time);
}

/* @tail follows the fields that both kinds of other event have. */
static void put_sample(struct perf_file *file, const struct step *step, const GByteArray *tail)
{
	struct sample_id id = perf_file_sample_id(file, step);

	perf_writer_begin(file->writer, PERF_RECORD_SAMPLE,
			  step->insn.ip < KERNEL_START ? PERF_RECORD_MISC_USER :
							 PERF_RECORD_MISC_KERNEL,
			  2 * sizeof(uint64_t) + sample_id_bytes(file->layout) + tail->len);
	put_word(file, FIRST_SAMPLE_ID(file->layout) + step->buffer);
	put_word(file, step->insn.ip);
	put_sample_id(file, &id);
	perf_writer_put(file->writer, tail->data, tail->len);
}

void perf_file_sample(struct perf_file *file, const struct step *step, const void *trace,
		      size_t size)
{
	g_autoptr(GByteArray) tail = g_byte_array_new();

	if (file->spec.sample_bytes) {
		g_byte_array_append(tail, (const uint8_t *)&(uint64_t){ size }, sizeof(uint64_t));
		g_byte_array_append(tail, trace, (guint)size);
	}
	put_sample(file, step, tail);
}

/* The task that leaves the CPU takes the sample. */
void perf_file_sched_switch(struct perf_file *file, const struct step *step)
{
	g_autoptr(GByteArray) raw = g_byte_array_new();
	bool in = step->kind == STEP_SWITCH_IN;
	struct step prev = *step;

	prev.pid = in ? step->peer_pid : step->pid;
	prev.tid = in ? step->peer_tid : step->tid;
	tracepoint_put_switch(raw, prev.tid, in ? step->tid : step->peer_tid);
	put_sample(file, &prev, raw);
}

uint64_t perf_file_auxtrace(struct perf_file *file, const struct step *step, uint64_t offset,
			    const void *trace, size_t size)
{
	struct perf_auxtrace record = {
		.size = perf_padded(size),
		.offset = offset,
		.reference = step->tsc + 1, /* perf reads it after the last packet */
		.idx = step->buffer,
		.tid = file->layout->per_cpu ? UINT32_MAX : step->tid,
		.cpu = file->layout->per_cpu ? step->cpu : UINT32_MAX,
	};

	g_array_append_vals(
		file->index,
		&(struct perf_section){ perf_writer_size(file->writer),
					sizeof(struct perf_event_header) + sizeof(record) },
		1);
	perf_file_record(file, PERF_RECORD_AUXTRACE, 0, &record, sizeof(record), NULL);
	perf_writer_put_padded(file->writer, trace, size);
	return record.size;
}

static GByteArray *index_feature(const struct perf_file *file)
{
	GByteArray *bytes = g_byte_array_new();

	g_byte_array_append(bytes, (const uint8_t *)&(uint64_t){ file->index->len },
			    sizeof(uint64_t));
	return g_byte_array_append(bytes, (const uint8_t *)file->index->data,
				   file->index->len * (guint)sizeof(struct perf_section));
}

static void add_build_id(GByteArray *table, const struct image *image)
{
	size_t name_size = strlen(image->path) + 1;
	struct {
		struct perf_event_header header;
		struct perf_build_id body;
		char name[PATH_MAX + sizeof(uint64_t)];
	} entry = { { 0, PERF_RECORD_MISC_USER | PERF_BUILD_ID_HAS_SIZE,
		      (uint16_t)(offsetof(typeof(entry), name) +
				 perf_padded(MIN(name_size, PATH_MAX))) },
		    { .pid = -1 } };

	for (const char *hex = image->build_id; *hex && entry.body.size < PERF_BUILD_ID_BYTES;
	     hex += 2)
		entry.body.id[entry.body.size++] =
			(uint8_t)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]));
	g_strlcpy(entry.name, image->path, PATH_MAX);
	g_byte_array_append(table, (const uint8_t *)&entry, entry.header.size);
}

static GByteArray *build_id_feature(const struct traced_system *system)
{
	GByteArray *table = g_byte_array_new();

	array_for_each(const struct traced_task, task, system->tasks)
		ptr_array_for_each(const struct image, image, task->space->images)
			if (image->build_id && task->tid == task->pid)
				add_build_id(table, image);
	return table;
}

bool perf_file_close(struct perf_file *file, GError **error)
{
	struct perf_writer *writer = file->writer;
	const uint64_t times[] = { file->first_time, file->last_time };
	g_autoptr(GByteArray) index = index_feature(file),
			      ids = build_id_feature(file->spec.system);

	perf_writer_feature(writer, PERF_FEATURE_BUILD_ID, ids->data, ids->len);
	perf_writer_feature(writer, PERF_FEATURE_AUXTRACE, index->data,
			    file->spec.no_index ? 0 : index->len);
	perf_writer_feature(writer, PERF_FEATURE_SAMPLE_TIME, times, sizeof(times));
	g_array_unref(file->index);
	g_free(file);
	return perf_writer_close(writer, error);
}
