// SPDX-License-Identifier: GPL-2.0-only
/*
 * In a build without libipt, this stands for all that writes or reads Intel PT packets. The need
 * "libipt" keeps cases away from it, so only the commands for one file get as far as asking.
 */
#include "decoders/trace/lane.h"
#include "src/base/error.h"
#include "src/sim/pt_writer.h"
#include "src/sim/recorder.h"

const struct trace_decoder libipt_decoder = { "libipt", NULL };

struct recorder *pt_recorder_new(const char *path, const struct layout *layout,
				 const struct space *space, const struct pt_options *options,
				 struct pt_trace *memo, GError **error)
{
	set_error(error, "Intel PT needs libipt (" LIBIPT_ABSENCE "): " LIBIPT_REMEDY);
	return NULL;
}

struct pt_writer *pt_writer_new(const struct pt_options *options, const struct layout *layout,
				bool narrow, struct pt_buffer *memo)
{
	g_assert_not_reached();
}

void pt_writer_free(struct pt_writer *writer)
{
	g_assert_not_reached();
}

void pt_writer_step(struct pt_writer *writer, const struct step *step)
{
	g_assert_not_reached();
}

GBytes *pt_writer_cut(struct pt_writer *writer)
{
	g_assert_not_reached();
}

bool pt_lanes_open(struct lane_setting *setting, GPtrArray *lanes, GError **error)
{
	return set_error(error, "Intel PT needs libipt (" LIBIPT_ABSENCE "): " LIBIPT_REMEDY);
}
