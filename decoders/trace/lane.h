/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/code/binaries.h"
#include "decoders/trace/aux.h"
#include "src/model/decoded.h"

/* The trace of one CPU, or in a per-thread recording of one thread. It is decoded as it is read. */

/* What all the lanes of a file go by. */
struct lane_setting {
	const struct aux *aux;
	const struct sideband *sideband;
	struct binaries *binaries;
	bool instructions; /* whether those are wanted, beside the branches */
	bool timed;	   /* whether the lanes' times are on the clock of the file's records */
};

/* Bytes of code, and where a process has them. */
struct code {
	uint64_t start, size;
	const uint8_t *bytes;
	const char *path; /* of their file, or NULL */
	uint64_t offset;  /* in it */
};

struct lane {
	const struct lane_setting *setting;
	uint32_t cpu;	/* NO_CPU in a per-thread recording */
	uint32_t owner; /* the buffer's thread there */
	uint64_t bytes_done;

	/* Adds to @queue, though maybe nothing, and fails once the trace has ended. */
	bool (*advance)(struct lane *lane);
	void (*clear)(struct lane *lane);
	GError *error; /* why it has ended too soon */

	struct decoded *queue;
	size_t taken, queued, room;

	uint32_t pid, tid;
	uint64_t time, until; /* the thread and its mappings stay as they are before @until */
	struct code code;     /* the latest that was found */
	const char *lack;     /* why the latest that was not, was not */
};

/* These add a lane for each buffer, or each trace unit, and set the setting's @timed. */
bool pt_lanes_open(struct lane_setting *setting, GPtrArray *lanes, GError **error);
bool etm_lanes_open(struct lane_setting *setting, GPtrArray *lanes, GError **error);
void lane_free(struct lane *lane);

/* The next thing in the lane, or NULL at its end. It stays there until lane_pop(). */
static inline const struct decoded *lane_peek(struct lane *lane)
{
	while (lane->taken == lane->queued) {
		lane->taken = lane->queued = 0;
		if (!lane->advance(lane))
			return NULL;
	}
	return &lane->queue[lane->taken];
}

static inline void lane_pop(struct lane *lane)
{
	lane->taken++;
}

/* "CPU 3" or "thread 4100". */
char *lane_name(const struct lane *lane);

/* The rest is for the decoders. */

/* The texts of the gaps that any kind of trace may have. */
#define GAP_OVERFLOW "the trace unit overflowed"
#define GAP_LOST "trace was lost: the buffer was full"

/* Adds @item, in the present thread and at the present time. */
static inline void lane_add(struct lane *lane, struct decoded item)
{
	if (lane->queued == lane->room)
		lane->queue =
			g_renew(struct decoded, lane->queue, lane->room = 2 * lane->room + 64);
	item.pid = lane->pid;
	item.tid = lane->tid;
	item.time = lane->time;
	lane->queue[lane->queued++] = item;
}

/* Goes on in thread @tid, with its mappings at the present time. */
void lane_enter(struct lane *lane, uint32_t tid);

/* Sets @code to what holds @ip, or else @lack. */
bool lane_find_code(struct lane *lane, uint64_t ip);

static inline bool lane_has_code(struct lane *lane, uint64_t ip)
{
	return ip - lane->code.start < lane->code.size || lane_find_code(lane, ip);
}

/* Copies up to @size bytes of code, and says how many. */
static inline size_t lane_read_code(struct lane *lane, uint64_t ip, uint8_t *into, size_t size)
{
	if (!lane_has_code(lane, ip))
		return 0;
	size = MIN(size, lane->code.start + lane->code.size - ip);
	memcpy(into, lane->code.bytes + (ip - lane->code.start), size);
	return size;
}
