/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux.h"
#include "harness/cases/case.h"
#include "harness/cases/setting.h"
#include "harness/recording/board.h"
#include "src/model/course.h"

/*
 * One `perf record` of a trace, on one CPU and into one sink. It is asked for and read back the
 * same way whether the mock, this machine's hardware or a board's was behind it.
 */

struct spot {
	unsigned int cpu;
	const char *sink; /* interned; "-" for the default one, or where there is no choice */
};

struct take {
	struct spot spot;
	struct trace_request request;
	struct board board;
	char *said; /* perf's standard error */

	struct aux *aux; /* NULL if the file holds no trace; @problem then says why */
	char *problem;
	GArray *course, *flow, *ratios;
};

struct recording;
struct store;

extern const struct setting take_settings[], take_pt_settings[];

struct trace_request take_request(const struct test_case *c, enum arch arch);
bool take_validate(const struct test_case *c, enum arch arch, GError **error);

/* "relay", or for counters that must take turns, the longer "spin". */
const char *take_workload(const struct trace_request *request);

/* perf's arguments, from "record" on, with the stage's placeholders. @relay is that workload. */
GStrv take_arguments(const struct trace_request *request, const struct image *relay);

/* The lines that `stage takes` has printed. Unless @all, only the first CPU with its default sink.
 */
GArray *take_spots(char *const *lines, bool all);

/* The course of the relay workload in @space. */
const GArray *take_course(const struct space *space, struct store *store, GError **error);

/*
 * Reads the recording's folder, where the stage has left perf.data and the pids, and sets all that
 * checks need of it. Its space holds the relay workload, and its take the first four members.
 */
bool take_read(struct recording *recording, struct store *store, GError **error);

struct take *take_new(struct spot spot, struct trace_request request, const struct board *board);
void take_free(struct take *take);
