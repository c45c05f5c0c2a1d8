/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/run.h"

/*
 * Tells the size and kind of instructions with Capstone, so that the truth owes nothing to the
 * instruction decoders of perf, libipt or OpenCSD.
 */
struct classifier;

struct classifier *classifier_new(const struct space *space, GError **error);
void classifier_free(struct classifier *classifier);

/*
 * Sets the kind and size of an x86 instruction that Capstone or Unicorn does not know, and returns
 * whether @code, of @size bytes, starts with one.
 */
bool classify_rare(const uint8_t *code, size_t size, struct insn *insn);

/* Fills in all of @insn but @next. Fails if no file holds an instruction at @ip. */
bool classify(struct classifier *classifier, uint64_t ip, struct insn *insn, GError **error);

/*
 * The same for the @size bytes of one 64-bit instruction, which need be in no file. @next is a
 * direct branch's target, and otherwise 0. One that Capstone does not know is no branch.
 */
struct insn classify_code(struct classifier *classifier, uint64_t ip, const uint8_t *code,
			  uint8_t size);
