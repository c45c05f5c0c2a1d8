// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/machine.h"

/* Ten seconds after boot. */
#define START_TSC 24000000000ULL
#define START_TSC_BEFORE_WRAP ((1ULL << 56) - SCHEDULER_TICKS - 2000)

/* How long things take, in TSC ticks or in core cycles. */
enum {
	SCHEDULER_TICKS = 30000,
	SWITCH_CYCLES = 200,
	KERNEL_CYCLES = 300,
	LEAD_CYCLES = 5,
	STALL_CYCLES = 60,
	STALL_ONE_IN = 32,
};

static unsigned int ratio_of(const struct machine *machine)
{
	return machine->options->ratios[machine->cpu->ratio_index];
}

static void spend(struct machine *machine, unsigned int cycles)
{
	struct cpu *cpu = machine->cpu;
	unsigned int scaled = cpu->spare + cycles * RUN_NOMINAL_RATIO, ratio = ratio_of(machine);

	cpu->cycles += cycles;
	cpu->tsc += scaled / ratio;
	cpu->spare = scaled % ratio;
}

static void emit(struct machine *machine, enum step_kind kind, const struct insn *insn)
{
	unsigned int cpu = (unsigned int)(machine->cpu - machine->cpus);
	const struct thread *thread = machine->thread;
	struct step step = {
		.kind = kind,
		.buffer = machine->options->layout.per_cpu ? cpu : thread->tid - thread->pid,
		.cpu = machine->options->layout.first_cpu + cpu,
		.pid = machine->idle ? RUN_IDLE : thread->pid,
		.tid = machine->idle ? RUN_IDLE : thread->tid,
		.peer_pid = machine->idle ? thread->pid : RUN_IDLE,
		.peer_tid = machine->idle ? thread->tid : RUN_IDLE,
		.is_32bit = thread->is_32bit,
		.in_transaction = thread->in_transaction,
		.ratio = ratio_of(machine),
		.tsc = machine->cpu->tsc,
		.cycles = machine->cpu->cycles,
		.insn = *insn,
	};

	if (!machine->error)
		machine->sink(&step, machine->data, &machine->error);
}

/* A step that takes about @cycles and happens between two instructions. */
static void pass_at(struct machine *machine, enum step_kind kind, unsigned int cycles, uint64_t ip,
		    uint64_t next)
{
	spend(machine, cycles + g_rand_int(machine->random) % (cycles / 4 + 1));
	emit(machine, kind, &(struct insn){ ip, next });
}

static void pass(struct machine *machine, enum step_kind kind, unsigned int cycles)
{
	pass_at(machine, kind, cycles, machine->thread->ip, 0);
}

static unsigned int insn_cycles(struct machine *machine)
{
	uint32_t dice = g_rand_int(machine->random);

	if (machine->options->fast)
		return dice % 2;
	return 2 + dice % 4 + (dice / 4 % STALL_ONE_IN ? 0 : STALL_CYCLES);
}

/* 0 if the kernel is not traced. */
static uint64_t kernel_ip(const struct machine *machine, enum kernel_path path,
			  enum kernel_point point)
{
	return machine->options->kernel ? machine->options->kernel->at[path][point]->ip : 0;
}

static void run_kernel(struct machine *machine, enum kernel_path path, enum kernel_point from,
		       enum kernel_point to)
{
	const struct kernel *kernel = machine->options->kernel;

	if (!kernel)
		return;
	for (const struct insn *at = kernel->at[path][from]; at < kernel->at[path][to]; at++) {
		struct insn insn = *at;

		if (insn.kind == INSN_SYSRET || insn.kind == INSN_IRET)
			insn.next = machine->thread->ip;
		spend(machine, insn_cycles(machine));
		emit(machine, STEP_INSN, &insn);
	}
}

void machine_retire(struct machine *machine, struct insn *insn)
{
	struct thread *thread = machine->thread;

	if (insn_enters_kernel(insn)) {
		insn->next = kernel_ip(machine, thread->path, POINT_ENTRY) ?: insn->next;
		insn->ends_trace = !machine->options->kernel;
	}
	spend(machine, insn_cycles(machine) + LEAD_CYCLES * insn->lead);
	emit(machine, insn->kind == INSN_XABORT ? STEP_ABORT : STEP_INSN, insn);
	if (insn->kind == INSN_XBEGIN || insn->kind == INSN_XEND || insn->kind == INSN_XABORT)
		thread->in_transaction = insn->kind == INSN_XBEGIN;
}

void machine_interrupt(struct machine *machine, enum step_kind kind, enum kernel_path path)
{
	machine->thread->path = path;
	pass_at(machine, kind, 2, machine->thread->ip, kernel_ip(machine, path, POINT_ENTRY));
}

void machine_next_ratio(struct machine *machine)
{
	machine->cpu->ratio_index = (machine->cpu->ratio_index + 1) % machine->options->ratio_count;
	machine->cpu->spare = 0;
	pass(machine, STEP_RATIO, 0);
}

void machine_visit_kernel(struct machine *machine)
{
	enum kernel_path path = machine->thread->path;
	bool sampled = path == PATH_INTERRUPT && machine->options->layout.sampled;
	uint64_t place = kernel_ip(machine, path, POINT_SAMPLE);

	if (!machine->options->kernel) {
		if (sampled)
			pass(machine, STEP_SAMPLE, KERNEL_CYCLES);
		pass(machine, STEP_RESUME, KERNEL_CYCLES);
		return;
	}
	run_kernel(machine, path, POINT_ENTRY, POINT_SAMPLE);
	if (sampled) {
		pass_at(machine, STEP_INTERRUPT, 2, place, 0);
		pass(machine, STEP_SAMPLE, KERNEL_CYCLES);
		pass_at(machine, STEP_RESUME, KERNEL_CYCLES, place, 0);
	}
	run_kernel(machine, path, POINT_SAMPLE, POINT_END);
}

/* From the scheduler on the path @from, over to the other task, which was left on the path @to. */
static void switch_traced(struct machine *machine, enum kernel_path from, enum kernel_path to)
{
	pass(machine, STEP_SWITCH_OUT, SWITCH_CYCLES);
	run_kernel(machine, from, POINT_SWITCH_OUT, POINT_SWITCH_TO);
	machine->idle = !machine->idle;
	run_kernel(machine, to, POINT_SWITCH_TO, POINT_SWITCH_IN);
	pass(machine, STEP_SWITCH_IN, SWITCH_CYCLES);
	run_kernel(machine, to, POINT_SWITCH_IN, POINT_END);
}

void machine_switch_in(struct machine *machine, struct thread *thread, unsigned int cpu)
{
	enum kernel_path path = thread->path;

	machine->thread = thread;
	machine->cpu = &machine->cpus[cpu];
	machine->cpu->tsc = MAX(machine->cpu->tsc, thread->ready) + SCHEDULER_TICKS;
	machine->idle = machine->options->layout.whole_cpus;
	if (machine->idle) {
		if (!machine->cpu->started) {
			pass(machine, STEP_START, SWITCH_CYCLES);
			pass_at(machine, STEP_RESUME, 2, kernel_ip(machine, PATH_IDLE, POINT_WAKE),
				0);
		}
		machine->cpu->started = true;
		run_kernel(machine, PATH_IDLE, POINT_WAKE, POINT_SWITCH_OUT);
		switch_traced(machine, PATH_IDLE, path);
		return;
	}
	pass(machine, STEP_SWITCH_IN, SWITCH_CYCLES);
	pass_at(machine, STEP_RESUME, KERNEL_CYCLES,
		kernel_ip(machine, path, POINT_SWITCH_IN) ?: machine->thread->ip, 0);
	run_kernel(machine, path, POINT_SWITCH_IN, POINT_END);
}

void machine_switch_out(struct machine *machine)
{
	enum kernel_path path = machine->thread->path;

	run_kernel(machine, path, POINT_ENTRY, POINT_SWITCH_OUT);
	if (machine->options->layout.whole_cpus) {
		switch_traced(machine, path, PATH_IDLE);
		run_kernel(machine, PATH_IDLE, POINT_ENTRY, POINT_WAKE);
	} else {
		/* Turning tracing off looks like an interrupt into untraced code. */
		if (machine->options->kernel)
			pass_at(machine, STEP_INTERRUPT, 2,
				kernel_ip(machine, path, POINT_SWITCH_OUT), 0);
		pass(machine, STEP_SWITCH_OUT, KERNEL_CYCLES);
	}
	machine->thread->ready = machine->cpu->tsc;
}

void machine_start(struct machine *machine, const struct machine_options *options, step_sink *sink,
		   void *data)
{
	*machine = (struct machine){ options, sink, data, g_rand_new_with_seed(options->seed) };
	for (unsigned int i = 0; i < options->layout.cpus; i++)
		machine->cpus[i] =
			(struct cpu){ .tsc = options->tsc_wraps ? START_TSC_BEFORE_WRAP : START_TSC,
				      .ratio_index = i % options->ratio_count };
}

bool machine_stop(struct machine *machine, GError **error)
{
	for (machine->cpu = machine->cpus; machine->cpu < machine->cpus + MACHINE_MAX_CPUS;
	     machine->cpu++)
		if (machine->cpu->started)
			pass_at(machine, STEP_INTERRUPT, KERNEL_CYCLES,
				kernel_ip(machine, PATH_IDLE, POINT_WAKE), 0);
	g_rand_free(machine->random);
	if (machine->error)
		g_propagate_error(error, machine->error);
	return !machine->error;
}

struct traced_system machine_describe(const struct layout *layout, const struct space *space)
{
	GArray *tasks = g_array_new(FALSE, FALSE, sizeof(struct traced_task));

	while (tasks->len < layout->threads)
		g_array_append_vals(
			tasks, &(struct traced_task){ RUN_PID, RUN_PID + tasks->len, space }, 1);
	return (struct traced_system){ *layout, run_clock, tasks };
}
