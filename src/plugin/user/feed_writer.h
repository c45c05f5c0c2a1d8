/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/plugin/qemu_api.h"
#include "src/sim/feed.h"

/* The plugin's end of the feed. Each call acts on the calling thread's slot. */

bool feed_writer_open(const char *path);
bool feed_writer_is_heard(void);
const struct exec_setup *feed_writer_setup(void);

/* Callbacks for the first instruction of the struct feed_block in their data, and for the others.
 */
qemu_exec_fn feed_begin_block, feed_begin_insn;

/* Hands over the blocks so far and an event, as in struct feed_event. */
void feed_send(enum feed_event_kind kind, uint64_t address, uint64_t size, uint64_t offset,
	       const char *path);

/* Both sides of a fork call this. Neither goes on before the reader knows of the child. */
void feed_forked(bool is_child);
