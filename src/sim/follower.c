// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/follower.h"

#define PAUSE_TICKS 1000

static void enter_kernel(struct follower *follower, struct task *task, enum kernel_path path)
{
	task->thread.path = path;
	task->waiting.next = task->thread.ip;
	machine_retire(&follower->machine, &task->waiting);
	task->waiting = (struct insn){ 0 };
	follower->horizon = MAX(follower->horizon, follower->machine.cpu->tsc);
}

/* A thread sleeps if it is in a system call, and is otherwise preempted. */
static void switch_out(struct follower *follower)
{
	struct task *task = g_steal_pointer(&follower->running);

	if (!task)
		return;
	if (insn_enters_kernel(&task->waiting)) {
		task->thread.ip = 0;
		enter_kernel(follower, task, PATH_SYSCALL_SWITCHING);
	} else {
		task->thread.ip = task->waiting.ip;
		machine_interrupt(&follower->machine, STEP_INTERRUPT, PATH_PREEMPTION);
	}
	machine_switch_out(&follower->machine);
}

/* On the CPU that has been free for longest. */
static void switch_in(struct follower *follower, struct task *task, uint64_t ip)
{
	struct machine *machine = &follower->machine;
	unsigned int chosen = 0;

	for (unsigned int cpu = 1; cpu < machine->options->layout.cpus; cpu++)
		chosen = machine->cpus[cpu].tsc < machine->cpus[chosen].tsc ? cpu : chosen;
	task->thread.ip = ip;
	task->thread.ready = MAX(task->thread.ready, follower->horizon);
	machine_switch_in(machine, &task->thread, chosen);
	follower->running = task;
	follower->used = 0;
}

uint64_t follower_pause(struct follower *follower)
{
	const struct machine *machine = &follower->machine;

	switch_out(follower);
	for (unsigned int cpu = 0; cpu < machine->options->layout.cpus; cpu++)
		follower->horizon = MAX(follower->horizon, machine->cpus[cpu].tsc);
	return follower->horizon += PAUSE_TICKS;
}

static void retire(struct follower *follower, struct insn *insn, uint64_t next)
{
	insn->next = next;
	machine_retire(&follower->machine, insn);
	follower->used += 1U + insn->lead;
}

/* An indirect branch to a signal handler cannot be told from a signal, and is taken for one. */
static bool leads_to(const struct task *task, const struct insn *insn, uint64_t ip)
{
	switch (insn->kind) {
	case INSN_CONDITIONAL:
		return ip == insn->next || ip == insn->ip + insn->size;
	case INSN_JUMP:
	case INSN_CALL:
		return ip == insn->next;
	case INSN_JUMP_INDIRECT:
	case INSN_CALL_INDIRECT:
	case INSN_RETURN:
	case INSN_IRET:
		return ip != insn->ip && !process_has_handler(task->process, ip);
	default:
		return ip == insn->ip + insn->size;
	}
}

static void enter_handler(struct task *task, struct insn postponed)
{
	task->postponed[task->handlers++ % FOLLOWER_NESTED_SIGNALS] = postponed;
}

/*
 * qemu delivers a signal after a block, and does not tell where the last instruction went. So the
 * trace has the signal before that instruction, which retires once the handler has returned.
 */
static void go_on_in_user(struct follower *follower, struct task *task, uint64_t ip)
{
	if (!follower->running)
		switch_in(follower, task, task->waiting.ip);
	if (leads_to(task, &task->waiting, ip)) {
		retire(follower, &task->waiting, ip);
		return;
	}
	/* It is begun again: the next round of a REP string, or an access that qemu repeats. */
	if (ip == task->waiting.ip)
		return;
	enter_handler(task, task->unfinished ? (struct insn){ 0 } : task->waiting);
	task->thread.ip = task->waiting.ip;
	machine_interrupt(&follower->machine, task->unfinished ? STEP_FAULT : STEP_INTERRUPT,
			  PATH_INTERRUPT);
	task->thread.ip = ip;
	machine_visit_kernel(&follower->machine);
}

/* The instruction that is to retire before the kernel lets the thread go on at @ip, if any. */
static struct insn take_postponed(struct task *task, uint64_t ip)
{
	bool returns = task->in_sigreturn && task->handlers;
	struct insn postponed = { 0 };

	task->in_sigreturn = false;
	if (returns)
		postponed = task->postponed[--task->handlers % FOLLOWER_NESTED_SIGNALS];
	if (process_has_handler(task->process, ip)) {
		enter_handler(task, postponed);
		return (struct insn){ 0 };
	}
	return postponed.ip && leads_to(task, &postponed, ip) ? postponed : (struct insn){ 0 };
}

static void leave_kernel(struct follower *follower, struct task *task, uint64_t ip)
{
	struct insn postponed = take_postponed(task, ip);

	if (follower->running) {
		task->thread.ip = postponed.ip ?: ip;
		enter_kernel(follower, task,
			     task->waiting.kind == INSN_TRAP ? PATH_TRAP : PATH_SYSCALL);
		machine_visit_kernel(&follower->machine);
	} else {
		switch_in(follower, task, postponed.ip ?: ip);
	}
	if (postponed.ip)
		retire(follower, &postponed, ip);
}

void follower_run(struct follower *follower, struct task *task, const struct block *block)
{
	struct insn plain = block->plain;
	uint64_t ip = block->start;

	if (follower->running != task || follower->used >= follower->machine.options->time_slice)
		switch_out(follower);
	if (!task->waiting.ip || insn_enters_kernel(&task->waiting))
		leave_kernel(follower, task, ip);
	else
		go_on_in_user(follower, task, ip);
	if (plain.ip)
		retire(follower, &plain, block->last.ip);
	task->waiting = block->last;
	task->unfinished = block->unfinished;
}
