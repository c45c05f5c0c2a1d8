/* SPDX-License-Identifier: GPL-2.0-only */
/* More open calls than perf's stacks have room for at first: 1024 in its decoder, 2048 a thread. */
#include "isa.inc"

function main
	put	A0, 2100
	goto	descend
endfunction main

function descend
	frame
	repeat	A0, 1f
	goto	2f
1:	invoke	descend
2:	unframe
	ret
endfunction descend
