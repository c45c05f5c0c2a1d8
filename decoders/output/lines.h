/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"

/* What the readers of perf's text share. */

/* Takes one line that @match describes, and says whether it made sense of it. */
typedef bool line_taker(const GMatchInfo *match, GArray *events);

struct line_form {
	const char *pattern;
	line_taker *read;
};

/*
 * Gives each line of @text to the first of @forms that matches it. The list ends with a NULL
 * pattern. If @strict, a line that none takes becomes an error event.
 */
void lines_read(char *text, const struct line_form *forms, bool strict, GArray *events);

/* The text of a named group, interned; NULL if it is empty or took no part. */
const char *match_text(const GMatchInfo *match, const char *group);

/* If the group took part, stores its number in @into and marks @field as known. */
void match_field(const GMatchInfo *match, const char *group, unsigned int base, struct event *event,
		 enum event_field field, uint64_t *into);

/* The groups "pid", "tid", "cpu" and "time" that start a line of `perf script`. */
void match_origin(const GMatchInfo *match, struct event *event);

/* What --itrace=e shows, as an error event with its code as the payload. */
line_taker read_decoder_error;
#define DECODER_ERROR_FORM                                                                                                                                                                              \
	{                                                                                                                                                                                               \
		"^ instruction trace error type 1 time (0|(?<time>\\d+\\.\\d+)) cpu (-1|(?<cpu>\\d+)) pid (?<pid>-?\\d+) tid (?<tid>-?\\d+) ip (0x)?(?<ip>[0-9a-f]+) code (?<code>\\d+): (?<text>.+)$", \
			read_decoder_error                                                                                                                                                              \
	}

#define ORIGIN_PATTERN \
	"(?:(?<pid>-?\\d+)/)?(?<tid>-?\\d+) +(?:\\[(?<cpu>-?\\d+)\\] +)?(?:(?<time>\\d+\\.\\d+): +)?"
