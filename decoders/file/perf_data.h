/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>

#include "src/base/cursor.h"
#include "src/model/perf_format.h"

/* Reads a perf.data: a file, a pipe or a directory, compressed or not. "-" is standard input. */

#define PERF_DATA_MAX_EVENTS (1 << 14)
#define PERF_DATA_MAX_IDS (1 << 21)
#define PERF_DATA_MAX_PARTS (1 << 13)
#define PERF_DATA_MAX_BUILD_IDS (1 << 18)
/* Compressed records may unpack to so many bytes, and beyond that to so many times their size. */
#define PERF_DATA_FREE_INFLATION (256 << 20)
#define PERF_DATA_MAX_INFLATION 4096

/* The CPU of a record that belongs to a thread, wherever that ran. */
#define NO_CPU UINT32_MAX

struct perf_record {
	struct perf_event_header header;
	struct cursor body;    /* after the header */
	struct cursor payload; /* what follows an AUXTRACE record */
	uint64_t offset;       /* in its file; if @inflated, that of the compressed record */
	unsigned int part;     /* which file of a directory; 0 is the one with the header */
	bool inflated;	       /* if not, its bytes last as long as the perf_data */
	bool cut;	       /* a salvaged file ends inside this AUXTRACE record's payload */
};

/* One file. Only a directory has more than one. */
struct perf_part {
	char *path;
	GBytes *bytes;
	struct cursor records;
	bool open_ended; /* no header vouches for the end of the records */
};

/* Of a pipe, the attrs, features and build ids are those that a walk has come past. */
struct perf_data {
	char *path;
	bool piped, directory;
	bool swapped; /* it has the other byte order, and so do all cursors into it */
	GArray *parts;
	GPtrArray *attrs;
	GHashTable *attr_by_id;
	struct cursor features[PERF_FEATURE_BITS]; /* at NULL where absent */
	GArray *build_ids;			   /* the HEADER_BUILD_ID records */
	char *damage; /* where a salvaged file ends and why; a walk may set it too */

	bool salvaging;
	bool branch_counters; /* whether any event asks for them */
	uint64_t id_count;
	uint64_t learned; /* the offset up to which walks have taken in the header's records */
};

/* Each of those attrs is the start of one of these. */
struct perf_data_event {
	struct perf_event_attr attr;
	unsigned int index;
	uint64_t ids;
	/* In a sample's body: where these fields are, if it has them, and where the period ends. */
	uint8_t id_at, time_at, head_bytes;
};

static inline const struct perf_data_event *perf_event_of(const struct perf_event_attr *attr)
{
	return (const struct perf_data_event *)attr;
}

struct perf_data *perf_data_open(const char *path, GError **error);

/* The same, but a file that is cut short or ends in stray bytes gives @damage and the rest. */
struct perf_data *perf_data_salvage(const char *path, GError **error);

/* The same for a file in memory, which messages call @name. */
struct perf_data *perf_data_salvage_bytes(const char *name, GBytes *bytes, GError **error);

void perf_data_free(struct perf_data *data);

/* Takes one record, whose bytes last until it returns. It can end the walk by failing. */
typedef bool record_visitor(const struct perf_record *record, void *context, GError **error);

/* Visits all records in file order, with those inside a compressed record after it. */
bool perf_data_walk(struct perf_data *data, record_visitor *visit, void *context, GError **error);

/* Takes a record from @stream, or leaves it alone if it holds no whole one. */
bool perf_record_take(struct cursor *stream, struct perf_record *record);

/* Takes the body of an AUXTRACE record. */
static inline struct perf_auxtrace perf_auxtrace_take(struct cursor *body)
{
	struct perf_auxtrace trace;

	cursor_read_numbers(body, &trace, sizeof(trace), "8884");
	return trace;
}

/* Fails if reading @body, a copy of @record's, has run past its end. */
bool perf_record_suffices(const struct perf_record *record, const struct cursor *body,
			  GError **error);

/* For the header and the walk: adds an event, whose attr may be shorter or longer than ours. */
bool perf_data_add_event(struct perf_data *data, struct cursor attr, struct cursor ids,
			 GError **error);

/* For the same: notes @damage if salvaging, and fails with it if not. The first damage stands. */
bool perf_data_damaged(struct perf_data *data, const struct perf_part *part, uint64_t offset,
		       GError **error, const char *format, ...) G_GNUC_PRINTF(5, 6);

static inline struct cursor perf_part_bytes(const struct perf_part *part)
{
	gsize size;
	const uint8_t *at = g_bytes_get_data(part->bytes, &size);

	return (struct cursor){ .at = at, .left = size };
}

typedef struct perf_data PerfData;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfData, perf_data_free)
