// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/classify.h"

/* Capstone 6 says AARCH64 for ARM64, unless it is asked for the old names. */
#define CAPSTONE_AARCH64_COMPAT_HEADER

#include <capstone/capstone.h>
#include <inttypes.h>
#include <string.h>

#include "src/base/each.h"
#include "src/base/error.h"

/* A short jump over these 16 bytes announces an emulated PTWRITE. */
#define PTWRITE_MARK "\xeb\x10\x0f\x0bperf,ptwrite  "

/* Most instructions run many times, so answers are cached by the low address bits. */
#define REMEMBERED (1 << 14)

struct classifier {
	const struct space *space;
	csh capstone;
	cs_insn *decoded;
	struct insn remembered[REMEMBERED];
};

struct classifier *classifier_new(const struct space *space, GError **error)
{
	struct classifier *classifier = g_new0(struct classifier, 1);
	bool arm = space_program(space)->arch == ARCH_ARM64;
	cs_err status = cs_open(arm ? CS_ARCH_ARM64 : CS_ARCH_X86, arm ? CS_MODE_ARM : CS_MODE_64,
				&classifier->capstone);

	if (status != CS_ERR_OK) {
		set_error(error, "Capstone: %s", cs_strerror(status));
		g_free(classifier);
		return NULL;
	}
	cs_option(classifier->capstone, CS_OPT_DETAIL, arm ? CS_OPT_OFF : CS_OPT_ON);
	classifier->decoded = cs_malloc(classifier->capstone);
	classifier->space = space;
	return classifier;
}

void classifier_free(struct classifier *classifier)
{
	cs_free(classifier->decoded, 1);
	cs_close(&classifier->capstone);
	g_free(classifier);
}

bool classify_rare(const uint8_t *code, size_t size, struct insn *insn)
{
	static const struct {
		uint8_t opcode[4], opcode_size, size;
		enum insn_kind kind;
	} rare[] = {
		{ { 0xf3, 0x0f, 0xae }, 3, 4, INSN_PTWRITE },
		{ { 0xf3, 0x48, 0x0f, 0xae }, 4, 5, INSN_PTWRITE },
		{ { 0xc7, 0xf8 }, 2, 6, INSN_XBEGIN },
		{ { 0x0f, 0x01, 0xd5 }, 3, 3, INSN_XEND },
		{ { 0xc6, 0xf8 }, 2, 3, INSN_XABORT },
		{ { 0x0f, 0x01, 0xc9 }, 3, 3, INSN_MWAIT },
		{ { 0x0f, 0x22, 0xd8 }, 3, 3, INSN_SET_CR3 },
		{ { 0x48, 0x0f, 0x07 }, 3, 3, INSN_SYSRET },
		{ { 0x48, 0xcf }, 2, 2, INSN_IRET },
	};
	const uint8_t ptwrite_of_register = 0xe0, register_bits = 7;

	table_for_each(entry, rare) {
		if (size < entry->size || *code != *entry->opcode ||
		    memcmp(code, entry->opcode, entry->opcode_size) != 0 ||
		    (entry->kind == INSN_PTWRITE &&
		     (code[entry->opcode_size] & ~register_bits) != ptwrite_of_register))
			continue;
		insn->kind = entry->kind;
		insn->size = entry->size;
		return true;
	}
	return false;
}

static enum insn_kind x86_kind(csh capstone, const cs_insn *decoded)
{
	bool direct = decoded->detail->x86.operands[0].type == X86_OP_IMM;

	switch (decoded->id) {
	case X86_INS_CALL:
		return direct ? INSN_CALL : INSN_CALL_INDIRECT;
	case X86_INS_JMP:
		return direct ? INSN_JUMP : INSN_JUMP_INDIRECT;
	case X86_INS_RET:
		return INSN_RETURN;
	case X86_INS_SYSCALL:
		return INSN_SYSCALL;
	case X86_INS_INT:
	case X86_INS_INT3:
		return INSN_TRAP;
	case X86_INS_CLI:
		return INSN_CLI;
	case X86_INS_STI:
		return INSN_STI;
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
		return INSN_CONDITIONAL;
	default:
		return cs_insn_group(capstone, decoded, CS_GRP_JUMP) ? INSN_CONDITIONAL :
								       INSN_PLAIN;
	}
}

static enum insn_kind arm64_kind(const cs_insn *decoded)
{
	switch (decoded->id) {
	case ARM64_INS_B:
		/* As in "b.ne". The names of the condition codes differ between versions. */
		return strchr(decoded->mnemonic, '.') ? INSN_CONDITIONAL : INSN_JUMP;
	case ARM64_INS_CBZ:
	case ARM64_INS_CBNZ:
	case ARM64_INS_TBZ:
	case ARM64_INS_TBNZ:
		return INSN_CONDITIONAL;
	case ARM64_INS_BR:
		return INSN_JUMP_INDIRECT;
	case ARM64_INS_BL:
		return INSN_CALL;
	case ARM64_INS_BLR:
		return INSN_CALL_INDIRECT;
	case ARM64_INS_RET:
		return INSN_RETURN;
	case ARM64_INS_SVC:
		return INSN_SYSCALL;
	case ARM64_INS_ISB:
		return INSN_BARRIER;
	default:
		return INSN_PLAIN;
	}
}

/*
 * BRAA, BLRAA, RETAA and their kin, which Capstone 4 does not know. They are the unconditional
 * branches to a register with bit 11 set. Bit 24 says that a second register modifies the key.
 */
static enum insn_kind authenticated_branch_kind(const uint8_t *code)
{
	static const enum insn_kind kinds[] = { INSN_JUMP_INDIRECT, INSN_CALL_INDIRECT, INSN_RETURN,
						INSN_PLAIN };
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	word = GUINT32_FROM_LE(word);
	return (word & 0xfe9ff800) == 0xd61f0800 ? kinds[word >> 21 & 3] : INSN_PLAIN;
}

static bool disassemble(struct classifier *classifier, const uint8_t *code, size_t size,
			uint64_t address)
{
	return cs_disasm_iter(classifier->capstone, &code, &size, &address, classifier->decoded);
}

static bool decode_x86(struct classifier *classifier, const uint8_t *code, size_t size, bool narrow,
		       struct insn *insn)
{
	if (!narrow && classify_rare(code, size, insn))
		return true;
	cs_option(classifier->capstone, CS_OPT_MODE, narrow ? CS_MODE_32 : CS_MODE_64);
	if (!disassemble(classifier, code, size, insn->ip))
		return false;
	insn->size = (uint8_t)classifier->decoded->size;
	insn->kind = x86_kind(classifier->capstone, classifier->decoded);
	if (size >= strlen(PTWRITE_MARK) && !memcmp(code, PTWRITE_MARK, strlen(PTWRITE_MARK)))
		insn->kind = INSN_EMULATED_PTWRITE;
	return true;
}

/* Arm's newer instructions are as long as any. If one branches, the machine will notice. */
static void decode_arm64(struct classifier *classifier, const uint8_t *code, size_t size,
			 struct insn *insn)
{
	insn->size = ARM64_INSN_BYTES;
	insn->kind = size >= ARM64_INSN_BYTES ? authenticated_branch_kind(code) : INSN_PLAIN;
	if (insn->kind == INSN_PLAIN && disassemble(classifier, code, size, insn->ip))
		insn->kind = arm64_kind(classifier->decoded);
}

static bool decode(struct classifier *classifier, uint64_t ip, struct insn *insn, GError **error)
{
	const struct mapping *mapping = space_mapping_at(classifier->space, ip);
	size_t size = 0;
	const uint8_t *code = mapping ? mapping_bytes(mapping, &size) : NULL;

	if (!mapping || ip - mapping->start >= size)
		return set_error(error, "it runs code at %#" PRIx64 " that is in no file", ip);
	code += ip - mapping->start;
	size -= ip - mapping->start;
	*insn = (struct insn){ .ip = ip };
	if (mapping->image->arch != ARCH_ARM64)
		return decode_x86(classifier, code, size, mapping->image->is_32bit, insn) ||
		       set_error(error, "Capstone does not know the instruction at %#" PRIx64, ip);
	decode_arm64(classifier, code, size, insn);
	return true;
}

bool classify(struct classifier *classifier, uint64_t ip, struct insn *insn, GError **error)
{
	struct insn *slot = &classifier->remembered[ip % REMEMBERED];

	if ((slot->ip != ip || !slot->size) && !decode(classifier, ip, slot, error))
		return false;
	*insn = *slot;
	return true;
}

/* The target is the last operand. Its text is the same in all of Capstone's versions. */
static uint64_t direct_target(const cs_insn *decoded)
{
	const char *number = g_strrstr(decoded->op_str, "0x");

	return number ? g_ascii_strtoull(number, NULL, 16) : 0;
}

struct insn classify_code(struct classifier *classifier, uint64_t ip, const uint8_t *code,
			  uint8_t size)
{
	struct insn insn = { ip };

	if (space_program(classifier->space)->arch == ARCH_ARM64)
		decode_arm64(classifier, code, size, &insn);
	else
		decode_x86(classifier, code, size, false, &insn);
	insn.size = size;
	if (insn.kind == INSN_CONDITIONAL || insn.kind == INSN_JUMP || insn.kind == INSN_CALL)
		insn.next = direct_target(classifier->decoded);
	return insn;
}
