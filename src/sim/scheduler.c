// SPDX-License-Identifier: GPL-2.0-only
/* Runs the threads of one process on the machine, and asks each for one instruction at a time. */
#include <inttypes.h>

#include "src/base/error.h"
#include "src/sim/machine.h"

struct task {
	struct thread thread;
	struct tracee *tracee;
	unsigned int time_slices;
};

struct scheduler {
	struct machine machine;
	const struct space *space;
	struct classifier *classifier;
	struct task tasks[MACHINE_MAX_THREADS];
	unsigned int since_ratio[MACHINE_MAX_CPUS], since_interrupt[MACHINE_MAX_CPUS];
};

static bool advance(struct scheduler *scheduler, struct task *task, struct insn *insn)
{
	GError **error = &scheduler->machine.error;
	struct thread *thread = &task->thread;

	if (*error || !classify(scheduler->classifier, thread->ip, insn, error))
		return false;
	/* Emulators report each round of a REP string; to a trace it is one instruction. */
	do {
		if (!task->tracee->advance(task->tracee, &thread->ip, error))
			return false;
	} while (thread->ip == insn->ip && insn->kind == INSN_PLAIN);
	insn->next = thread->ip;
	if (insn_enters_kernel(insn))
		return !thread->in_transaction ||
		       set_error(error, "it makes a system call inside a transaction");
	if (task->tracee->stopped) {
		thread->ip = insn->ip;
		machine_interrupt(&scheduler->machine, STEP_INTERRUPT, PATH_PREEMPTION);
		thread->ip = 0;
		return false;
	}
	return (insn->next && (insn_taken(insn) || insn->kind == INSN_XABORT ||
			       insn->next == insn->ip + insn->size)) ||
	       set_error(error,
			 "it leaves the instruction at %#" PRIx64
			 " in a way that no known branch explains",
			 insn->ip);
}

/* An exit ends a time slice. So does an exec: a system call that goes on in another program. */
static enum kernel_path path_of_call(const struct space *space, const struct insn *insn)
{
	const struct mapping *after = space_mapping_at(space, insn->next);

	if (!after || after->by_exec != space_mapping_at(space, insn->ip)->by_exec)
		return PATH_SYSCALL_SWITCHING;
	return insn->kind == INSN_TRAP ? PATH_TRAP : PATH_SYSCALL;
}

static bool is_due(unsigned int *since, unsigned int every, bool possible)
{
	if (!every || ++*since < every || !possible)
		return false;
	*since = 0;
	return true;
}

/* Runs the thread until it has entered the kernel on its way off the CPU. */
static void run_user(struct scheduler *scheduler, struct task *task, unsigned int cpu)
{
	struct machine *machine = &scheduler->machine;
	const struct machine_options *options = machine->options;
	struct thread *thread = &task->thread;
	unsigned int used = 0;
	struct insn insn;

	while (advance(scheduler, task, &insn)) {
		bool calls = insn_enters_kernel(&insn), open, preempted, interrupted;

		if (calls)
			thread->path = path_of_call(scheduler->space, &insn);
		machine_retire(machine, &insn);
		open = !thread->in_transaction &&
		       (options->interrupt_anywhere ? !calls : insn.kind == INSN_PLAIN);
		preempted = is_due(&used, options->time_slice, open);
		interrupted =
			is_due(&scheduler->since_interrupt[cpu], options->interrupt_every, open);
		if (calls && thread->path == PATH_SYSCALL_SWITCHING)
			return;
		if (is_due(&scheduler->since_ratio[cpu], options->ratio_every, true))
			machine_next_ratio(machine);
		if (preempted || interrupted)
			machine_interrupt(machine,
					  interrupted && options->faults ? STEP_FAULT :
									   STEP_INTERRUPT,
					  preempted ? PATH_PREEMPTION : PATH_INTERRUPT);
		if (preempted)
			return;
		if (interrupted || calls)
			machine_visit_kernel(machine);
	}
}

static void run_time_slice(struct scheduler *scheduler, struct task *task)
{
	struct machine *machine = &scheduler->machine;
	unsigned int number = (unsigned int)(task - scheduler->tasks),
		     cpu = (number + task->time_slices++ / 2) % machine->options->layout.cpus;

	machine_switch_in(machine, &task->thread, cpu);
	run_user(scheduler, task, cpu);
	machine_switch_out(machine);
}

static struct task *longest_waiting(struct scheduler *scheduler)
{
	struct task *chosen = NULL;

	for (struct task *task = scheduler->tasks;
	     task < scheduler->tasks + scheduler->machine.options->layout.threads; task++)
		if (task->thread.ip && (!chosen || task->thread.ready < chosen->thread.ready))
			chosen = task;
	return chosen;
}

bool machine_run(const struct machine_options *options, const struct space *space,
		 struct tracee *const *tracees, step_sink *sink, void *data, GError **error)
{
	struct scheduler scheduler = { .space = space };
	struct machine *machine = &scheduler.machine;
	struct task *task;

	machine_start(machine, options, sink, data);
	scheduler.classifier = classifier_new(space, &machine->error);
	for (unsigned int i = 0; !machine->error && i < options->layout.threads; i++) {
		task = &scheduler.tasks[i];
		*task = (struct task){ { RUN_PID, RUN_PID + i, .path = PATH_PREEMPTION,
					 .is_32bit = space_program(space)->is_32bit },
				       tracees[i] };
		tracees[i]->advance(tracees[i], &task->thread.ip, &machine->error);
	}
	while (!machine->error && (task = longest_waiting(&scheduler)))
		run_time_slice(&scheduler, task);
	g_clear_pointer(&scheduler.classifier, classifier_free);
	return machine_stop(machine, error);
}
