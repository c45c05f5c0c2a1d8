// SPDX-License-Identifier: GPL-2.0-only
/* The plugin that tells `perfvet synth` which blocks a program runs under qemu-user. */
#include <glib.h>
#include <unistd.h>

#include "src/plugin/user/feed_writer.h"
#include "src/plugin/user/syscalls.h"

/* The description lives as long as the process, like qemu's callback that holds it. */
static void instrument(const struct qemu_block *translation, size_t first, size_t count)
{
	struct feed_block *block = g_new(struct feed_block, 1);
	struct qemu_insn *insn = qemu_block_insn(translation, first);

	*block = (struct feed_block){ qemu_insn_address(insn), (uint8_t)count, 1 };
	for (size_t i = 0; i < count; i++) {
		insn = qemu_block_insn(translation, first + i);
		block->sizes[i] = (uint8_t)qemu_insn_size(insn);
		qemu_before_insn(insn, i ? feed_begin_insn : feed_begin_block, QEMU_NO_REGISTERS,
				 block);
	}
	qemu_insn_bytes(insn, block->code, sizeof(block->code));
}

static void translate(struct qemu_block *translation)
{
	size_t length = qemu_block_length(translation);
	static bool started;

	if (!started)
		syscalls_start(qemu_block_insn(translation, 0));
	started = true;
	for (size_t first = 0; first < length; first += FEED_BLOCK_INSNS)
		instrument(translation, first, MIN(length - first, FEED_BLOCK_INSNS));
}

bool plugin_install(unsigned int cpus)
{
	const char *path = qemu_option(FEED_OPTION);

	if (!qemu_around_syscalls(syscalls_enter, syscalls_return))
		return false;
	if (!path)
		_exit(FEED_PROBED);
	qemu_on_translation(translate);
	return feed_writer_open(path);
}
