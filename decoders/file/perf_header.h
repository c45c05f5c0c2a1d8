/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/file/perf_data.h"

/*
 * Reads the header of @data's first part: its events, its features, and where its records are. Of a
 * pipe's header there is little to read, since a walk finds all that among the records.
 */
bool perf_header_read(struct perf_data *data, GError **error);
