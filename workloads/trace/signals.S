/* SPDX-License-Identifier: GPL-2.0-only */
/* A signal's handler runs with no call to it, and the code that it interrupted goes on afterwards. */
#include "isa.inc"

function main
	frame
	invoke	raise
	invoke	leaf
	invoke	raise
	unframe
	ret
endfunction main

/* The emulator takes the first argument for the handler. */
function raise
	address	A0, handler
	system	SYS_KILL
	ret
endfunction raise

function handler
	frame
	invoke	leaf
	unframe
	system	SYS_SIGRETURN
endfunction handler

function leaf
	ret
endfunction leaf
