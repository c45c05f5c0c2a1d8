/* SPDX-License-Identifier: GPL-2.0-only */
/* A conditional branch out of a function, as a compiler makes for code that it takes to be cold. */
#include "isa.inc"

function main
	put	T0, 4
1:	if_even	T0, cold
2:	repeat	T0, 1b
	ret
endfunction main

function cold
	nop
	goto	2b
endfunction cold
