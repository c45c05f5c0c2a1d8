/* SPDX-License-Identifier: GPL-2.0-only */
/* What each traced workload starts with. */
#include "words.inc"

/* Calls main with the thread's number, 1 + A1 times. A kernel starts it with both at zero. */
function _start
	copy	S1, A0
	copy	S2, A1
	plus	S2, 1
1:	copy	A0, S1
	invoke	main
	repeat	S2, 1b
	put	A0, 0
	system	SYS_EXIT
endfunction _start
