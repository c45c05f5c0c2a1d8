/* SPDX-License-Identifier: GPL-2.0-only */
/* PTWRITE of both sizes, and the stand-in for it that perf-intel-pt(1) gives for other CPUs. */
#include "isa.inc"

function main
	put	S0, 3
1:	ptwrite	%ebx
	invoke	leaf
	ptwrite	S0
	movabs	$0x8123456789abcdef, A0
	sum	A0, S0
	invoke	spell
	repeat	S0, 1b
	ret
endfunction main

function leaf
	nop
	ptwrite	%ebx
	ret
endfunction leaf

/* After the mark, one conditional branch for each bit of A0, the highest first. */
function spell
	goto	1f
	ud2
	.ascii	"perf,ptwrite  "
1:	.rept	64
	shl	A0
	jc	2f
	nop
2:
	.endr
	goto	3f			/* as far, but over no mark */
	.skip	16, 0xcc
3:	ret
endfunction spell
