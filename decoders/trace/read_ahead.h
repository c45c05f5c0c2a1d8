/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux_queue.h"

/*
 * Moves the decoding of @queues to a thread of its own, which stays a few batches of items ahead.
 * Each queue is replaced by one that gives the same items. Free them all at once.
 */
void read_ahead(GPtrArray *queues);
