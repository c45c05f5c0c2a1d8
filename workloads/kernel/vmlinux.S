/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A kernel in miniature, with the names by which perf follows a context switch. src/sim/kernel.c
 * runs it once, from the top: there, each way through it falls into the next one.
 */
#include "../trace/words.inc"

function _text
	nop
endfunction _text

function entry_SYSCALL_64
	invoke	do_syscall_64
	sysretq
endfunction entry_SYSCALL_64

/* For a system call that sleeps, or never returns. */
function entry_SYSCALL_slow
	invoke	do_syscall_64
	invoke	schedule
	sysretq
endfunction entry_SYSCALL_slow

function asm_int80_emulation
	invoke	do_syscall_64
	iretq
endfunction asm_int80_emulation

function asm_common_interrupt
	invoke	handle_irq
	iretq
endfunction asm_common_interrupt

function asm_sysvec_reschedule_ipi
	invoke	schedule
	iretq
endfunction asm_sysvec_reschedule_ipi

function start_idle
	put	S0, 2
endfunction start_idle

function do_idle
	mwait
endfunction do_idle

function idle_exit
	invoke	schedule
	repeat	S0, do_idle
	system	SYS_EXIT
endfunction idle_exit

function do_syscall_64
	sti
	address	T0, sys_any
	invoke_via T0
	cli
	ret
endfunction do_syscall_64

function sys_any
	put	T0, 3
1:	if_even	T0, 2f
	nop
2:	repeat	T0, 1b
	ret
endfunction sys_any

function handle_irq
	invoke	sys_any
	invoke	perf_event_overflow
	ret
endfunction handle_irq

function perf_event_overflow
	ret
endfunction perf_event_overflow

function schedule
	invoke	__perf_event_task_sched_out
	invoke	__switch_to_asm
	invoke	sys_any
	invoke	__perf_event_task_sched_in
	ret
endfunction schedule

function __perf_event_task_sched_out
	invoke	sys_any
	invoke	perf_event_switch_out
	invoke	sys_any
	ret
endfunction __perf_event_task_sched_out

function perf_event_switch_out
	ret
endfunction perf_event_switch_out

function __switch_to_asm
	nop
	goto	__switch_to
endfunction __switch_to_asm

function __switch_to
	mov	%rax, %cr3
	ret
endfunction __switch_to

function __perf_event_task_sched_in
	invoke	sys_any
	ret
endfunction __perf_event_task_sched_in
