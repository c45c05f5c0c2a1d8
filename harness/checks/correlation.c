// SPDX-License-Identifier: GPL-2.0-only
/* `perf inject --vm-time-correlation` turns each TSC of a guest into the host's, in place. */
#include <inttypes.h>
#include <string.h>

#include "decoders/trace/trace_packet.h"
#include "harness/check.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/sim/packet_text.h"

#define OPTION "--vm-time-correlation"
#define NO_OTHER_CHANGE "the file is just as it should be"

static const struct setting settings[] = {
	{ "offsets", "", IN(offsets) },
	{ 0 },
};

static char *right_file(const struct check_context *context)
{
	bool dry = g_str_has_prefix(context->c->settings.offsets, "dry-run");

	return g_build_filename(context->recording->folder,
				dry ? RECORDING_FILE : RECORDING_HOST_TIMES, NULL);
}

static bool tell_times(const char *path, GArray *events, GError **error)
{
	g_autoptr(GArray) packets = g_array_new(FALSE, FALSE, sizeof(struct trace_packet));
	g_autoptr(Aux) aux = aux_read(path, error);

	if (aux)
		pt_protocol.reader->list_packets(aux, packets);
	array_for_each(const struct trace_packet, packet, packets)
		if (packet->kind == TRACE_PACKET_TIMESTAMP)
			events_add_fact(events, "the TSC at byte %" PRIu64 " is %" PRIu64,
					packet->position, packet->value);
	return aux;
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	g_autofree char *path = right_file(context);

	if (!context->recording->run.layout.bare &&
	    quirk_on(quirks, DEFECT(pt_vm_correlation_crashes))) {
		events_end_badly(events, "signal 11", "");
		return true;
	}
	if (!tell_times(path, events, error))
		return false;
	events_add_fact(events, NO_OTHER_CHANGE);
	return true;
}

static GBytes *read_file(const char *path, GError **error)
{
	char *bytes;
	gsize size;

	return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) :
								 NULL;
}

/* Other cases share the recording, so perf gets a copy. */
static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	const char *folder = context->recording->folder, *offsets = context->c->settings.offsets;
	g_autofree char *name = g_strconcat(context->c->name, ".data", NULL),
			*path = g_build_filename(folder, name, NULL), *right = right_file(context),
			*original = g_build_filename(folder, RECORDING_FILE, NULL),
			*option = g_strconcat(OPTION, *offsets ? "=" : "", offsets, NULL);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_autoptr(GBytes) before = read_file(original, error), after = NULL, wanted = NULL;

	if (!before || !g_file_set_contents_full(path, g_bytes_get_data(before, NULL),
						 (gssize)g_bytes_get_size(before),
						 G_FILE_SET_CONTENTS_NONE, 0666, error))
		return false;
	g_string_append_printf(context->commands, "cp " RECORDING_FILE " %s\n", name);
	context->injected = g_intern_string(name);
	g_strv_builder_add_many(args, option, "--force", NULL);
	if (!context_ask(context, "inject", args, NULL, events, error))
		return false;
	if (events_bad_end(events))
		return true;
	if (!(wanted = read_file(right, error)))
		return false;
	after = read_file(path, NULL);
	tell_times(path, events, NULL);
	events_add_fact(events, "%s",
			after && g_bytes_equal(after, wanted) ? NO_OTHER_CHANGE :
								"other bytes differ");
	return true;
}

static bool validate(const struct test_case *c, GError **error)
{
	const char *packets = c->settings.packets ?: "";

	return (packet_text_has(packets, "TSC_OFFSET") && packet_text_has(packets, "TSC") &&
		packet_text_has(packets, "TMA")) ||
	       set_error(
		       error,
		       "the check 'correlation' needs packets with a TSC_OFFSET, a TSC and a TMA");
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) tsc = evidence_match(fact, "^the TSC at byte (\\d+) is (\\d+)");

	if (!tsc)
		return;
	evidence_read(evidence, "script -D");
	evidence_demand(evidence, true, "%08" PRIx64 ": TSC %#" PRIx64,
			(uint64_t)g_ascii_strtoull(tsc[1], NULL, 10),
			(uint64_t)g_ascii_strtoull(tsc[2], NULL, 10));
}

static const struct check correlation_check = {
	.name = "correlation",
	.truth = TRUTH_RUN,
	.settings = (const struct setting *const[]){ settings, NULL },
	.validate = validate,
	.expect = expect,
	.ask_perf = ask_perf,
	.give_evidence = give_evidence,
};
REGISTER(checks, correlation_check);
