/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux_queue.h"

/*
 * Has several threads decode @queues, in parts of about so many @bytes. Each queue must have @cut,
 * and is replaced by one that gives the same flow.
 */
void read_in_parts(GPtrArray *queues, size_t bytes);
