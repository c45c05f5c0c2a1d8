/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdio.h>

#include "decoders/file_checks/file_checks.h"
#include "decoders/trace/trace_file.h"
#include "harness/command.h"
#include "harness/perf.h"

/*
 * Prints whether any file is sound, and whether @perf decodes its trace as the reference does. It
 * may have the @possible defects, and @shown gains those that it shows. A file without trace needs
 * no perf.
 */
enum status file_verdict(FILE *out, const struct file_checks *checks, struct code_paths paths,
			 const struct perf *perf, const GPtrArray *possible, GPtrArray *shown,
			 GError **error);
