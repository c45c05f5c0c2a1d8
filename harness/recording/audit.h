/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/flow.h"
#include "harness/recording/recording.h"

/* Has @decoder read the file at @path, and notes in the recording's audit whether it finds the run.
 */
bool audit_run(const struct trace_decoder *decoder, const char *path, struct recording *recording,
	       GError **error);
