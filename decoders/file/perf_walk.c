// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_data.h"

#include <inttypes.h>
#include <zstd.h>

#include "src/base/error.h"

#define PREFETCH_BYTES 2048
#define TRACE_FRAME_BYTES 16 /* CoreSight's formatted trace is read in whole frames */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DStream, ZSTD_freeDStream)

struct walk {
	struct perf_data *data;
	record_visitor *visit;
	void *context;
	/* A file's compressed records are one zstd stream, and a record may span two of them. */
	ZSTD_DStream *zstd;
	GByteArray *inflated;
	uint64_t budget; /* how many more bytes may be inflated */
};

/* How many bytes follow the record, which its size leaves out. */
static uint64_t payload_bytes(uint32_t type, struct cursor body)
{
	return type == PERF_RECORD_AUXTRACE ? cursor_u64(&body) : cursor_u32(&body);
}

/* Every record comes through here, so it is worth checking the bounds by hand. */
static inline bool take_record(struct cursor *stream, struct perf_record *record)
{
	const uint8_t *at = stream->at;
	struct perf_event_header header;
	uint64_t payload = 0;

	if (stream->left < sizeof(header))
		return false;
	__builtin_prefetch(at + MIN(stream->left, PREFETCH_BYTES));
	memcpy(&header, at, sizeof(header));
	if (stream->swapped)
		header = (struct perf_event_header){ GUINT32_SWAP_LE_BE(header.type),
						     GUINT16_SWAP_LE_BE(header.misc),
						     GUINT16_SWAP_LE_BE(header.size) };
	record->header = header;
	if (header.size < sizeof(header) || header.size > stream->left)
		return false;
	record->body = (struct cursor){ at + sizeof(header), header.size - sizeof(header),
					.swapped = stream->swapped };
	if (header.type == PERF_RECORD_AUXTRACE || header.type == PERF_RECORD_HEADER_TRACING_DATA)
		payload = payload_bytes(header.type, record->body);
	if (payload > stream->left - header.size)
		return false;
	record->payload = (struct cursor){ at + header.size, payload };
	stream->at += header.size + payload;
	stream->left -= header.size + payload;
	return true;
}

bool perf_record_take(struct cursor *stream, struct perf_record *record)
{
	return take_record(stream, record);
}

bool perf_record_suffices(const struct perf_record *record, const struct cursor *body,
			  GError **error)
{
	return !body->overrun || set_error(error, "a record of type %u is shorter than its fields",
					   record->header.type);
}

static bool learn_attr(struct perf_data *data, struct cursor body, GError **error)
{
	struct cursor size =
		cursor_slice(body, offsetof(struct perf_event_attr, size), sizeof(uint32_t));
	struct cursor attr = cursor_take(&body, cursor_u32(&size));

	if (attr.left < PERF_ATTR_SIZE_VER0)
		return set_error(error, "an event's description is cut short");
	return perf_data_add_event(data, attr, body, error);
}

/* Takes in, once, what a pipe has in place of a header. An empty feature only marks the last. */
static bool learn(struct perf_data *data, const struct perf_record *record, GError **error)
{
	struct cursor body = record->body;
	uint64_t feature;

	if (record->part || record->offset < data->learned)
		return true;
	switch (record->header.type) {
	case PERF_RECORD_HEADER_ATTR:
		if (!learn_attr(data, body, error))
			return false;
		break;
	case PERF_RECORD_HEADER_FEATURE:
		feature = cursor_u64(&body);
		if (feature < PERF_FEATURE_BITS && body.left)
			data->features[feature] = body;
		break;
	case PERF_RECORD_HEADER_BUILD_ID:
		if (data->build_ids->len == PERF_DATA_MAX_BUILD_IDS)
			return set_error(error, "over the limit of %d build ids",
					 PERF_DATA_MAX_BUILD_IDS);
		g_array_append_vals(data->build_ids, record, 1);
		break;
	default:
		break;
	}
	data->learned = record->offset + 1;
	return true;
}

static bool visit_inflated(struct walk *walk, const struct perf_record *outer, GError **error)
{
	struct cursor stream = { .at = walk->inflated->data,
				 .left = walk->inflated->len,
				 .swapped = walk->data->swapped };
	struct perf_record record = { .offset = outer->offset,
				      .part = outer->part,
				      .inflated = true };

	while (take_record(&stream, &record))
		if (!walk->visit(&record, walk->context, error))
			return false;
	g_byte_array_remove_range(walk->inflated, 0, walk->inflated->len - (guint)stream.left);
	return walk->inflated->len <= UINT16_MAX ||
	       set_error(error, "a damaged record inside the compressed data");
}

static bool visit_compressed(struct walk *walk, const struct perf_record *record, GError **error)
{
	struct cursor body = record->body;
	struct cursor packed = record->header.type == PERF_RECORD_COMPRESSED2 ?
				       cursor_take(&body, cursor_u64(&body)) :
				       body;
	ZSTD_inBuffer in = { packed.at, packed.left, 0 };
	uint8_t bytes[1 << 16];
	ZSTD_outBuffer out;

	if (packed.overrun)
		return set_error(error, "compressed data that is longer than its record");
	walk->budget += PERF_DATA_MAX_INFLATION * packed.left;
	do {
		size_t status;

		out = (ZSTD_outBuffer){ bytes, sizeof(bytes), 0 };
		status = ZSTD_decompressStream(walk->zstd, &out, &in);
		if (ZSTD_isError(status))
			return set_error(error, "zstd: %s", ZSTD_getErrorName(status));
		if (out.pos > walk->budget)
			return set_error(error, "over the limit of %d-fold compression",
					 PERF_DATA_MAX_INFLATION);
		walk->budget -= out.pos;
		g_byte_array_append(walk->inflated, bytes, (guint)out.pos);
		if (!visit_inflated(walk, record, error))
			return false;
	} while (in.pos < in.size || out.pos == out.size);
	return true;
}

static bool visit_record(struct walk *walk, const struct perf_record *record, GError **error)
{
	uint32_t type = record->header.type;

	if (type >= PERF_RECORD_USER_START && !learn(walk->data, record, error))
		return false;
	if (!walk->visit(record, walk->context, error))
		return false;
	return (type != PERF_RECORD_COMPRESSED && type != PERF_RECORD_COMPRESSED2) ||
	       visit_compressed(walk, record, error);
}

/* Judges the @left bytes from @last on, which hold no whole record. */
static bool end_part(struct walk *walk, const struct perf_part *part,
		     const struct perf_record *last, size_t left, GError **error)
{
	if (left && !part->open_ended)
		return set_error(error,
				 "%s: at offset %" PRIu64
				 ": a record that is damaged or cut short: "
				 "its size is %u, with %zu bytes left",
				 part->path, last->offset,
				 left < sizeof(last->header) ? 0 : last->header.size, left);
	if (left)
		return perf_data_damaged(
			walk->data, part, last->offset, error,
			"the records end: the last %zu bytes are stray, or a record "
			"that is damaged or cut short",
			left);
	return !walk->inflated->len ||
	       perf_data_damaged(walk->data, part, last->offset, error,
				 "the compressed data ends inside a record");
}

/* One AUXTRACE record may hold most of a file, so what there is of a cut one is worth having. */
static bool take_cut_trace(struct cursor stream, struct perf_record *record)
{
	size_t size = sizeof(record->header) + sizeof(struct perf_auxtrace);

	if (stream.left < size + TRACE_FRAME_BYTES || record->header.type != PERF_RECORD_AUXTRACE ||
	    record->header.size != size)
		return false;
	cursor_take(&stream, size);
	record->payload = cursor_take(&stream, stream.left - stream.left % TRACE_FRAME_BYTES);
	record->cut = true;
	return true;
}

static bool walk_part(struct walk *walk, unsigned int index, GError **error)
{
	const struct perf_part *part = &g_array_index(walk->data->parts, struct perf_part, index);
	const uint8_t *start = perf_part_bytes(part).at;
	struct perf_record record = { .part = index };
	struct cursor stream = part->records;

	if (!stream.left)
		return true;
	while (!record.cut) {
		record.offset = (uint64_t)(stream.at - start);
		if (!take_record(&stream, &record) &&
		    !(walk->data->salvaging && part->open_ended && take_cut_trace(stream, &record)))
			break;
		if (!visit_record(walk, &record, error)) {
			g_prefix_error(error, "%s: at offset %" PRIu64 ": ", part->path,
				       record.offset);
			return false;
		}
	}
	return end_part(walk, part, &record, stream.left, error);
}

bool perf_data_walk(struct perf_data *data, record_visitor *visit, void *context, GError **error)
{
	g_autoptr(ZSTD_DStream) zstd = ZSTD_createDStream();
	g_autoptr(GByteArray) inflated = g_byte_array_new();
	struct walk walk = { data, visit, context, zstd, inflated, PERF_DATA_FREE_INFLATION };

	for (unsigned int i = 0; i < data->parts->len; i++) {
		ZSTD_DCtx_reset(zstd, ZSTD_reset_session_only);
		g_byte_array_set_size(inflated, 0);
		if (!walk_part(&walk, i, error))
			return false;
	}
	return true;
}
