/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>

/*
 * Maps the file at @path, or standard input for "-". What cannot be mapped, such as a pipe, is
 * first copied to a nameless file in TMPDIR: only its first bytes, if those are not perf's magic.
 */
GBytes *perf_input_map(const char *path, GError **error);
