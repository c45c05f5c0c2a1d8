/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/image.h"

/* The few pieces of machine code that a program is put together from, for each architecture. */

enum piece {
	PIECE_START, /* takes the thread's number and the rounds from the argument registers */
	PIECE_NEXT_ROUND,
	PIECE_EXIT,
	PIECE_FRAME,
	PIECE_UNFRAME,
	PIECE_RETURN,
	PIECE_NOP,
	PIECE_LONG,
	PIECE_SPECIAL, /* PTWRITE, or ISB */
	PIECE_SYSCALL,
	PIECE_JUNK,
	PIECE_CALL,
	PIECE_JUMP,
	PIECE_ADDRESS, /* into the register that the next two go through */
	PIECE_CALL_VIA,
	PIECE_JUMP_VIA,
	PIECE_DROP, /* what a call has left on the stack */
	PIECE_LOOP,
	PIECE_REPEAT,
	PIECE_LOOP_END,
	PIECE_SKIP, /* on the next bit of a pattern that differs from thread to thread */
	PIECE_XBEGIN,
	PIECE_XEND,
	PIECE_XABORT,
	PIECE_COUNT
};

/* Appends the piece, which on arm64 is empty for a transaction's, and returns where it ends. */
guint piece_put(GByteArray *code, enum arch arch, enum piece piece);

/* Gives the piece that ends at @end its operand: a place in @code, or a loop's count. */
void piece_aim(GByteArray *code, enum arch arch, enum piece piece, guint end, guint operand);
