// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/follower.h"

#include <inttypes.h>

#include "tests/test.h"

#define HANDLER 0x900

/* A block of one instruction of two bytes. */
#define INSN(ip, kind, target)                      \
	{                                           \
		ip, .last = { ip, target, kind, 2 } \
	}
#define PLAIN(ip) INSN(ip, INSN_PLAIN, 0)
#define FAULTING(ip)                                              \
	{                                                         \
		ip, .last = { ip, .size = 2 }, .unfinished = true \
	}

/* The handler is only this system call. */
#define SIGNAL INSN(HANDLER, INSN_SYSCALL, 0)

static bool describe(const struct step *step, void *text, GError **error)
{
	static const char *const words[STEP_SWITCH_OUT + 1] = { [STEP_INSN] = "",
								[STEP_RESUME] = "on:",
								[STEP_INTERRUPT] = "irq:",
								[STEP_FAULT] = "fault:" };

	if (words[step->kind])
		g_string_append_printf(text, " %s%" PRIx64, words[step->kind], step->insn.ip);
	return true;
}

/* The steps of one thread that begins @blocks, and is then stopped. Interned. */
static const char *follow(const struct block *blocks)
{
	static const struct machine_options options = { { 1, 1, .per_cpu = true },
							.time_slice = 1000,
							.ratios = { RUN_NOMINAL_RATIO },
							.ratio_count = 1 };
	struct task task = { { RUN_PID, RUN_PID }, process_new(RUN_PID, NULL) };
	g_autoptr(GString) text = g_string_new(NULL);
	struct follower follower = { 0 };

	task.process->handlers[1] = HANDLER;
	machine_start(&follower.machine, &options, describe, text);
	for (; blocks->start; blocks++) {
		follower_run(&follower, &task, blocks);
		task.in_sigreturn = blocks->start == HANDLER && blocks->last.kind == INSN_SYSCALL;
	}
	follower_pause(&follower);
	assert_true(machine_stop(&follower.machine, NULL));
	process_free(task.process);
	return g_intern_string(text->str + 1);
}

#define assert_steps(steps, ...) \
	assert_string_equal(follow((const struct block[]){ __VA_ARGS__, { 0 } }), steps)

static void a_repeated_string_is_one_instruction_and_a_loop_is_many(void **state)
{
	assert_steps("on:10 10 irq:12", PLAIN(0x10), PLAIN(0x10), PLAIN(0x10), PLAIN(0x12));
	assert_steps("on:10 10 10 irq:12", INSN(0x10, INSN_CONDITIONAL, 0x10),
		     INSN(0x10, INSN_CONDITIONAL, 0x10), PLAIN(0x12));
}

static void a_branch_that_a_signal_hides_retires_after_the_handler(void **state)
{
	assert_steps("on:10 irq:10 on:900 900 on:10 10 irq:50", INSN(0x10, INSN_RETURN, 0), SIGNAL,
		     PLAIN(0x50));
	assert_steps("on:10 irq:10 on:900 900 on:900 900 on:10 10 irq:50",
		     INSN(0x10, INSN_CONDITIONAL, 0x50), SIGNAL, SIGNAL, PLAIN(0x50));
}

static void but_not_if_the_handler_goes_on_elsewhere(void **state)
{
	assert_steps("on:10 irq:10 on:900 900 on:70 irq:70", INSN(0x10, INSN_JUMP, 0x50), SIGNAL,
		     PLAIN(0x70));
}

static void an_instruction_that_faults_retires_only_if_it_runs_again(void **state)
{
	assert_steps("on:10 fault:10 on:900 900 on:10 10 irq:12", FAULTING(0x10), SIGNAL,
		     PLAIN(0x10), PLAIN(0x12));
	assert_steps("on:10 fault:10 on:900 900 on:12 irq:12", FAULTING(0x10), SIGNAL, PLAIN(0x12));
}

static void a_direct_call_of_a_handler_is_no_signal(void **state)
{
	assert_steps("on:10 10 irq:900", INSN(0x10, INSN_CALL, HANDLER), PLAIN(HANDLER));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_repeated_string_is_one_instruction_and_a_loop_is_many),
		cmocka_unit_test(a_branch_that_a_signal_hides_retires_after_the_handler),
		cmocka_unit_test(but_not_if_the_handler_goes_on_elsewhere),
		cmocka_unit_test(an_instruction_that_faults_retires_only_if_it_runs_again),
		cmocka_unit_test(a_direct_call_of_a_handler_is_no_signal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
