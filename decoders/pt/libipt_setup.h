/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <intel-pt.h>

#include "decoders/trace/aux.h"

/* Between libipt's terms and ours. */

/* For @size bytes of the trace in @aux, with the errata of the CPU that made it. */
struct pt_config libipt_config(const struct aux *aux, const uint8_t *bytes, size_t size);

/* The flags of @insn as a taken branch; 0 if it is no branch. */
uint16_t libipt_flags(const struct pt_insn *insn);
