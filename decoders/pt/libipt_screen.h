/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <intel-pt.h>

#include "src/model/space.h"

/*
 * A pass over the packets in @config's buffer, before its flow is decoded. Those that tell the
 * flow of code outside @space are overwritten with padding, since a recording of a whole CPU holds
 * other programs too. If a TSC packet is earlier than the one before it, returns its offset;
 * otherwise -1.
 */
int64_t libipt_screen(const struct pt_config *config, const struct space *space);
