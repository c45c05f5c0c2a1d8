// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/side_band.h"

#include <string.h>
#include <sys/mman.h>

#include "src/base/each.h"

#define COMM_LENGTH 16

/* perf relocates the kernel's symbols by where this one is said to be. */
#define KERNEL_ANCHOR "_text"

#define BPF_CODE 0xffffffffc0100000

/* Later than any estimate of the last instruction's time. */
#define REPLACED_AFTER_NS 1000000

struct announced {
	guint mappings; /* how many of its space's */
	bool exec;
};

void side_band_put_comm(struct perf_file *file, const char *name, uint16_t misc,
			const struct sample_id *id)
{
	struct {
		uint32_t pid, tid;
		char name[COMM_LENGTH];
	} body = { id->pid, id->tid, "" };

	g_strlcpy(body.name, name, sizeof(body.name));
	perf_file_record(file, PERF_RECORD_COMM, misc, &body, sizeof(body), id);
}

static void put_comm(struct perf_file *file, const struct image *program, uint16_t misc,
		     const struct sample_id *id)
{
	g_autofree char *name = g_path_get_basename(program->path);

	side_band_put_comm(file, name, misc, id);
}

/* The part of @mapping from @start to before @end, if there is any. */
static void put_mmap(struct perf_file *file, const struct space *space,
		     const struct mapping *mapping, uint64_t start, uint64_t end,
		     const struct sample_id *id)
{
	bool kernel = mapping->start >= KERNEL_START;
	struct {
		uint32_t pid, tid;
		uint64_t start, size, offset, device, inode, generation;
		uint32_t protection, flags;
		char path[PATH_MAX];
	} body = { kernel ? UINT32_MAX : id->pid, id->tid, MAX(start, mapping->start),
		   .protection = PROT_READ | PROT_EXEC, .flags = MAP_PRIVATE };

	end = MIN(end, mapping->start + mapping->size);
	if (body.start >= end)
		return;
	body.size = end - body.start;
	body.offset = kernel ? space_function(space, KERNEL_ANCHOR).start :
			       mapping->offset + body.start - mapping->start;
	g_strlcpy(body.path,
		  kernel	 ? "[kernel.kallsyms]" KERNEL_ANCHOR :
		  mapping->image ? mapping->image->path :
				   "//anon",
		  sizeof(body.path));
	perf_file_record(file, PERF_RECORD_MMAP2,
			 kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, &body,
			 sizeof(body) - sizeof(body.path) + strlen(body.path) + 1, id);
}

void side_band_put_mapping(struct perf_file *file, const struct space *space,
			   const struct mapping *mapping, const struct sample_id *id)
{
	struct range hole = space->unreported;

	put_mmap(file, space, mapping, 0, hole.start, id);
	put_mmap(file, space, mapping, hole.start + hole.size, UINT64_MAX, id);
}

/* What is new of one task. These records have no time, like those that perf synthesizes. */
static void announce(struct side_band *band, guint index)
{
	const struct traced_task *task = traced_task(band->system, index);
	const GArray *mappings = task->space->mappings;
	const struct sample_id id = { task->pid, task->tid };
	guint *next;

	if (index == band->announced->len) {
		put_comm(band->file, space_program(task->space), 0, &id);
		g_array_set_size(band->announced, index + 1);
	}
	next = &g_array_index(band->announced, struct announced, index).mappings;
	while (task->tid == task->pid && *next < mappings->len) {
		const struct mapping *mapping = &g_array_index(mappings, struct mapping, (*next)++);

		if (!mapping->by_exec)
			side_band_put_mapping(band->file, task->space, mapping, &id);
	}
}

/* A task has made its exec if it is switched while it stands in the new program. */
static void announce_exec(struct side_band *band, guint index, uint64_t ip,
			  const struct sample_id *id)
{
	const struct traced_task *task = traced_task(band->system, index);
	const struct mapping *here =
		task->tid == id->tid ? space_mapping_at(task->space, ip) : NULL;
	bool *done = &g_array_index(band->announced, struct announced, index).exec;

	if (!here || !here->by_exec || *done)
		return;
	put_comm(band->file, here->image, PERF_RECORD_MISC_COMM_EXEC, id);
	side_band_put_mapping(band->file, task->space, here, id);
	*done = true;
}

void side_band_start(struct side_band *band)
{
	band->announced = g_array_new(FALSE, TRUE, sizeof(struct announced));
	for (guint i = 0; !band->system->layout.bare && i < band->system->tasks->len; i++)
		announce(band, i);
}

void side_band_clear(struct side_band *band)
{
	g_array_unref(band->announced);
}

void side_band_put_task(struct perf_file *file, enum perf_event_type type, uint32_t parent,
			const struct sample_id *id)
{
	struct {
		uint32_t pid, parent_pid, tid, parent_tid;
		uint64_t time;
	} body = { id->pid, parent, id->tid, parent, id->time };

	perf_file_record(file, type, 0, &body, sizeof(body), id);
}

static void put_switch(const struct side_band *band, const struct step *step,
		       const struct sample_id *id)
{
	const uint32_t peer[] = { step->peer_pid, step->peer_tid };
	uint16_t misc = step->kind == STEP_SWITCH_OUT ? PERF_RECORD_MISC_SWITCH_OUT : 0;

	if (misc && step->insn.ip)
		misc |= PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	perf_file_record(band->file,
			 band->cpu_wide ? PERF_RECORD_SWITCH_CPU_WIDE : PERF_RECORD_SWITCH, misc,
			 peer, band->cpu_wide ? sizeof(peer) : 0, id);
}

#define PUT_RECORD(file, type, id, ...)                              \
	perf_file_record(file, type, 0, (uint64_t[]){ __VA_ARGS__ }, \
			 sizeof((uint64_t[]){ __VA_ARGS__ }), id)

/* The kernel loads a BPF program, patches it and drops it. */
static void put_kernel_code(struct perf_file *file, const struct sample_id *id)
{
	struct {
		uint64_t address;
		uint32_t size;
		uint16_t type, flags;
		char name[32];
	} symbol = { BPF_CODE, PAGE_BYTES, PERF_RECORD_KSYMBOL_TYPE_BPF, 0,
		     "bpf_prog_0123456789abcdef" };
	struct {
		uint16_t type, flags;
		uint32_t id;
		uint64_t tag;
	} program = { PERF_BPF_EVENT_PROG_LOAD, 0, 7, 0xefcdab8967452301 };
	struct {
		uint64_t address;
		uint16_t old_size, new_size;
		uint8_t bytes[4];
	} poke = { BPF_CODE, 2, 2, { 0x66, 0x90, 0xeb, 0 } };

	perf_file_record(file, PERF_RECORD_KSYMBOL, 0, &symbol, sizeof(symbol), id);
	perf_file_record(file, PERF_RECORD_BPF_EVENT, 0, &program, sizeof(program), id);
	perf_file_record(file, PERF_RECORD_TEXT_POKE, PERF_RECORD_MISC_KERNEL, &poke, sizeof(poke),
			 id);
	program.type = PERF_BPF_EVENT_PROG_UNLOAD;
	symbol.flags = PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	perf_file_record(file, PERF_RECORD_BPF_EVENT, 0, &program, sizeof(program), id);
	perf_file_record(file, PERF_RECORD_KSYMBOL, 0, &symbol, sizeof(symbol), id);
}

/* Records that say nothing new about the workload's code or threads. */
static void put_other_records(struct perf_file *file, const struct sample_id *id)
{
	const struct {
		uint64_t id;
		char path[16];
	} cgroup = { 42, "/system.slice" };
	const struct {
		uint32_t pid, tid;
		uint64_t count;
		struct perf_ns_link_info links[NR_NAMESPACES];
	} namespaces = { id->pid, id->tid, NR_NAMESPACES };

	put_kernel_code(file, id);
	PUT_RECORD(file, PERF_RECORD_ITRACE_START, id, (uint64_t)id->tid << 32 | id->pid);
	perf_file_record(file, PERF_RECORD_CGROUP, 0, &cgroup, sizeof(cgroup), id);
	perf_file_record(file, PERF_RECORD_NAMESPACES, 0, &namespaces, sizeof(namespaces), id);
	PUT_RECORD(file, PERF_RECORD_THROTTLE, id, id->time, SIM_TRACE_ID, SIM_TRACE_ID);
	PUT_RECORD(file, PERF_RECORD_UNTHROTTLE, id, id->time, SIM_TRACE_ID, SIM_TRACE_ID);
	PUT_RECORD(file, PERF_RECORD_LOST, id, SIM_TRACE_ID, 3);
	PUT_RECORD(file, PERF_RECORD_LOST_SAMPLES, id, 2);
}

static void put_replacements(struct perf_file *file, const struct space *space, struct sample_id id)
{
	id.time += REPLACED_AFTER_NS;
	array_for_each(const struct mapping, old, space->mappings)
		side_band_put_mapping(file, space, &(struct mapping){ old->start, old->size }, &id);
}

void side_band_step(struct side_band *band, const struct step *step)
{
	const uint32_t task[] = { step->pid, step->tid };
	const struct space *space = traced_task(band->system, 0)->space;
	struct sample_id id;

	if (step->kind == STEP_INSN)
		return;
	id = perf_file_sample_id(band->file, step);
	if (step->kind == STEP_START)
		perf_file_record(band->file, PERF_RECORD_ITRACE_START, 0, task, sizeof(task), &id);
	if (step->kind != STEP_SWITCH_IN && step->kind != STEP_SWITCH_OUT)
		return;
	for (guint i = 0; i < band->system->tasks->len; i++) {
		announce(band, i);
		announce_exec(band, i, step->insn.ip, &id);
	}
	perf_file_update_sample_times(band->file, id.time);
	if (band->system->layout.sched_switch)
		perf_file_sched_switch(band->file, step);
	else if (band->switches)
		put_switch(band, step, &id);
	if (band->system->layout.other_records && step->kind == STEP_SWITCH_IN)
		put_other_records(band->file, &id);
	if (space->replaced && step->kind == STEP_SWITCH_OUT && !step->insn.ip)
		put_replacements(band->file, space, id);
	if (band->exits && step->kind == STEP_SWITCH_OUT && !step->insn.ip)
		side_band_put_task(band->file, PERF_RECORD_EXIT, INIT_PID, &id);
}
