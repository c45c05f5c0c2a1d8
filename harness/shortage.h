/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/base/child.h"

/* Tells a perf that the machine has kept short of something from one that is at fault. */

/* Fails, with a remedy, if @child has given up for want of space, descriptors, processes or memory
 * to lock. */
bool shortage_ruled_out(const struct child *child, GError **error);
