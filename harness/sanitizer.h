/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/base/child.h"

/* Valgrind around perf, or a sanitizer inside it. */

/* The words of @command, with its program's absolute path. */
GStrv sanitizer_parse(const char *command, GError **error);

/* Puts our options before any that @environment has for them, which therefore win. */
GStrv sanitizer_environment(GStrv environment);

/* If a checker has found something in a @child that ran to its end, makes that how it ended. */
void sanitizer_examine(struct child *child);

/* The first paragraph of that finding, as one line without process ids and code addresses. */
char *sanitizer_finding(const struct child *child);
