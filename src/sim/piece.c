// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/piece.h"

#include <string.h>

#include "src/model/run.h"

/*
 * x86 code is bytes, and its operand the last four. Arm's is words, and its operand is @bits bits
 * of the last, from bit @shift up. All but a loop's count tell the distance to a place.
 */
static const struct {
	const char *x86_64, *arm64;
	unsigned int shift, bits;
} pieces[PIECE_COUNT] = {
	/* mov r12, 0x5a3c96e1; add r12, rdi; lea r13, [rsi + 1]; the same with x20 and x21 */
	[PIECE_START] = { "41 bc e1 96 3c 5a 49 01 fc 4c 8d 6e 01",
			  "d292dc34 f2ab4794 8b000294 91000435" },
	[PIECE_NEXT_ROUND] = { "49 ff cd 0f 85 00 00 00 00", "f10006b5 54000001", 5, 19 },
	[PIECE_EXIT] = { "b8 3c 00 00 00 0f 05", "d2800ba8 d4000001" },
	[PIECE_FRAME] = { "55", "a9bf7bfd" },
	[PIECE_UNFRAME] = { "5d", "a8c17bfd" },
	[PIECE_RETURN] = { "c3", "d65f03c0" },
	[PIECE_NOP] = { "90", "d503201f" },
	/* A constant whose bytes look like branches. */
	[PIECE_LONG] = { "48 ba c3 e8 eb ff e0 0f 05 c3", "d29d1869 f2a1e0a9" },
	[PIECE_SPECIAL] = { "f3 0f ae e3", "d5033fdf" },
	[PIECE_SYSCALL] = { "b8 27 00 00 00 0f 05", "d2801588 d4000001" },
	[PIECE_JUNK] = { "0f 0b e8", "d4200000" },
	[PIECE_CALL] = { "e8 00 00 00 00", "94000000", 0, 26 },
	[PIECE_JUMP] = { "e9 00 00 00 00", "14000000", 0, 26 },
	[PIECE_ADDRESS] = { "48 8d 15 00 00 00 00", "10000009", 5, 19 },
	[PIECE_CALL_VIA] = { "ff d2", "d63f0120" },
	[PIECE_JUMP_VIA] = { "ff e2", "d61f0120" },
	[PIECE_DROP] = { "5a", "d503201f" },
	/* The counter is rbx or x19, saved on the stack. */
	[PIECE_LOOP] = { "53 bb 00 00 00 00", "f81f0ff3 d2800013", 5, 16 },
	[PIECE_REPEAT] = { "ff cb 0f 85 00 00 00 00", "f1000673 54000001", 5, 19 },
	[PIECE_LOOP_END] = { "5b", "f84107f3" },
	/* ror r12d, 1; jnc; or ror w20, w20, 1; tbz w20, 31 */
	[PIECE_SKIP] = { "41 d1 cc 0f 83 00 00 00 00", "13940694 36f80014", 5, 14 },
	[PIECE_XBEGIN] = { "c7 f8 00 00 00 00", "" },
	[PIECE_XEND] = { "0f 01 d5", "" },
	[PIECE_XABORT] = { "c6 f8 01", "" },
};

guint piece_put(GByteArray *code, enum arch arch, enum piece piece)
{
	const char *text = arch == ARCH_ARM64 ? pieces[piece].arm64 : pieces[piece].x86_64;

	while (*text) {
		uint32_t unit = GUINT32_TO_LE((uint32_t)g_ascii_strtoull(text, (char **)&text, 16));

		g_byte_array_append(code, (const uint8_t *)&unit,
				    arch == ARCH_ARM64 ? sizeof(unit) : 1);
	}
	return code->len;
}

void piece_aim(GByteArray *code, enum arch arch, enum piece piece, guint end, guint operand)
{
	uint32_t word = piece == PIECE_LOOP ? operand : operand - end;
	uint8_t *last = code->data + end - sizeof(word);

	if (arch == ARCH_ARM64) {
		uint32_t field = piece == PIECE_LOOP ? word : word / ARM64_INSN_BYTES + 1;

		memcpy(&word, last, sizeof(word));
		word = GUINT32_FROM_LE(word) | (field & ((1U << pieces[piece].bits) - 1))
						       << pieces[piece].shift;
	}
	memcpy(last, &(uint32_t){ GUINT32_TO_LE(word) }, sizeof(word));
}
