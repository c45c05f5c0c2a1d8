/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <jansson.h>

#include "decoders/survey/survey.h"

/* A survey as `inspect` shows it. docs/inspect.md describes the members. All text is printable. */
json_t *inspection_new(const struct survey *survey);

/* The same for people. */
char *inspection_text(const json_t *inspection);
