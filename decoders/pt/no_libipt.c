// SPDX-License-Identifier: GPL-2.0-only
/* In a build without libipt, this stands for all that reads Intel PT packets. */
#include "src/base/no_libipt.h"

#include "decoders/trace/flow.h"
#include "decoders/trace/lane.h"
#include "src/base/error.h"

const struct trace_decoder libipt_decoder = { "libipt", NULL };

bool pt_lanes_open(struct lane_setting *setting, GPtrArray *lanes, GError **error)
{
	return set_error(error, LIBIPT_REFUSAL);
}
