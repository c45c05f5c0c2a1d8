// SPDX-License-Identifier: GPL-2.0-only
/*
 * `perf script -D` lists each packet of a trace with its payload, and for Intel PT its offset and
 * bytes. So does the debug log of perf's Intel PT decoder.
 */
#include "decoders/trace/aux.h"
#include "harness/check.h"
#include "src/base/each.h"
#include "src/base/error.h"

static const struct setting settings[] = {
	{ "listing", "dump", IN(lists_log), .choices = "dump|log" },
	{ 0 },
};

static bool validate(const struct test_case *c, GError **error)
{
	const struct case_settings *s = &c->settings;

	return !s->lists_log ||
	       (c->source->protocol == &pt_protocol && !s->machine.time_slice &&
		layout_buffers(&s->machine.layout) == 1) ||
	       set_error(error,
			 "the log is checked for Intel PT, in one buffer and without slices");
}

/* Offsets start anew in each record. */
static void add_bytes(const struct aux *aux, GArray *packets)
{
	const struct aux_chunk *chunk = (const void *)aux->chunks->data;
	const struct aux_chunk *chunks_end = chunk + aux->chunks->len;

	for (guint i = 0; i < packets->len && chunk < chunks_end; i++) {
		struct event *packet = &g_array_index(packets, struct event, i);
		bool last = i + 1 == packets->len || packet[1].position <= packet->position;
		uint64_t end = last ? chunk->bytes.left : packet[1].position;
		g_autoptr(GString) hex = g_string_new(NULL);

		for (uint64_t at = packet->position; at < end; at++)
			g_string_append_printf(hex, "%02x", chunk->bytes.at[at]);
		packet->known |= FIELD_CODE;
		packet->code = dumped_bytes(hex->str);
		chunk += last;
	}
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct recording *recording = context->recording;
	g_autofree char *path = g_build_filename(recording->folder, RECORDING_FILE, NULL);
	g_autoptr(Aux) aux = NULL;

	if (recording->packets) {
		g_array_append_vals(events, recording->packets->data, recording->packets->len);
		return true;
	}
	aux = aux_read(path, error);
	if (!aux)
		return false;
	pt_expect_packets(recording->pt, events);
	add_bytes(aux, events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add(args, context->c->settings.lists_log ? "--itrace=d+o" : "-D");
	return context_ask(context, "script", args,
			   context->recording->packets ? &dumped_etm_packets : &dumped_packets,
			   events, error);
}

static const struct check packets_check = {
	.name = "packets",
	.truth = TRUTH_RUN,
	.settings = (const struct setting *const[]){ settings, NULL },
	.validate = validate,
	.expect = expect,
	.ask_perf = ask_perf,
};

REGISTER(checks, packets_check);
