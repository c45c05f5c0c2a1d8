/* SPDX-License-Identifier: GPL-2.0-only */
/* Calls a function that has a page to itself, so that a recording can lack just its mapping. */
#include "isa.inc"

function main
	frame
	put	S0, 6
1:	address	T0, generated
	invoke_via T0
	put	T1, 5
2:	invoke	leaf
	repeat	T1, 2b
	system	SYS_GETPID
	invoke	leaf
	repeat	S0, 1b
	unframe
	ret
endfunction main

function leaf
	nop
	ret
endfunction leaf

	.balign	4096
function generated
	put	T0, 2
1:	repeat	T0, 1b
	ret
endfunction generated
