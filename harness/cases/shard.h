/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"

/* Reads "K/N"; NULL stands for the whole run. */
bool shard_parse(const char *text, struct shard *shard, GError **error);

/*
 * Leaves in @cases those of @shard, and notes the whole selection in it. Cases that share a
 * recording stay together. The split is the same on every machine.
 */
void shard_select(struct shard *shard, GPtrArray *cases);
