// SPDX-License-Identifier: GPL-2.0-only
/* A sound file names the workload's build id, `perf buildid-list` prints it, and the cache has the
 * program. */
#include <string.h>

#include "decoders/code/elf_file.h"
#include "decoders/file/features.h"
#include "decoders/file_checks/file_checks.h"
#include "harness/check.h"
#include "harness/recording/workload.h"
#include "harness/reproducer/reproducer.h"
#include "src/base/each.h"
#include "src/base/error.h"

#define HAS_ID "the workload's build id is %s"

static const struct setting settings[] = {
	INJECT_SETTING,
	{ 0 },
};

static char *own_id(const struct recording *recording)
{
	g_autoptr(Elf) elf = elf_file_open(space_program(recording->space)->bytes);

	return elf_file_build_id(elf);
}

/* A guest's cache stays there, and whether perf inject fills it is its own choice. */
static void tell_cache(const struct check_context *context, bool holds, GArray *events)
{
	if (!context->c->source->in_guest && !*context->c->settings.inject)
		events_add_fact(events, "the build-id cache %s the workload",
				holds ? "holds" : "lacks");
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct record_options *options = context->recording->options;
	g_autofree char *id = own_id(context->recording);
	bool injected = *context->c->settings.inject;

	if (!id || !options->no_build_id_mmap || !options->no_build_ids != !injected ||
	    options->output)
		return set_error(
			error,
			"%s: the check 'build-ids' needs a workload that has one, --no-buildid-mmap, no pipe, and -B just if it has inject",
			context->c->place);
	if (g_str_equal(context->c->settings.inject, "--mmap2-buildids") &&
	    quirk_on(quirks, DEFECT(injected_mmap_without_id)))
		*id = '\0';
	events_add_fact(events, HAS_ID, id);
	tell_cache(context, !options->no_cache, events);
	return true;
}

static void read_cache(const struct check_context *context, GArray *events)
{
	g_autofree char *id = own_id(context->recording), *bytes = NULL,
			*path = g_strdup_printf("%s/.debug/.build-id/%.2s/%s/elf",
						context->recording->folder, id, id + 2);
	gsize size = 0;
	bool read = g_file_get_contents(path, &bytes, &size, NULL);
	g_autoptr(GBytes) copy = g_bytes_new_static(bytes, size);

	tell_cache(context,
		   read && g_bytes_equal(copy, space_program(context->recording->space)->bytes),
		   events);
}

/* No command of perf shows the cache or a flaw that it gets over, so those come from our reading.
 */
static bool read_file(const struct check_context *context, const char *listed, GArray *events)
{
	g_autofree char *path = g_build_filename(context->recording->folder, RECORDING_FILE, NULL);
	g_autoptr(FileChecks) file = file_checks_run(path, NULL);
	g_autoptr(GHashTable) ids = file ? feature_build_ids(file->data) : NULL;

	if (file && !listed)
		listed = g_hash_table_lookup(ids, space_program(context->recording->space)->path);
	events_add_fact(events, HAS_ID, listed ?: "missing");
	read_cache(context, events);
	for (guint i = 0; file && i < file->flaws->len; i++)
		events_add_fact(events, "flaw: %s", (const char *)file->flaws->pdata[i]);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	const char *listed = "not listed";
	g_auto(GStrv) lines = NULL;

	if (*context->c->settings.inject &&
	    !context_inject(context, context->c->settings.inject, events, error))
		return false;
	if (events->len)
		return true;
	if (!context_ask(context, "buildid-list", args, NULL, events, error))
		return false;
	if (events_bad_end(events))
		return true;
	lines = g_strsplit(context->child->out->str, "\n", -1);
	list_for_each(line, lines)
		if (g_str_has_suffix(*line, space_program(context->recording->space)->path))
			listed = g_strdelimit(*line, " ", '\0');
	return read_file(context, listed, events);
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	/* The recording itself has none, and what perf inject writes is for perf to answer for. */
	return *context->c->settings.inject ?
		       expect(context, &(struct quirks){ 0 }, events, error) :
		       read_file(context, NULL, events);
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_autoptr(Image) program = workload_load(RERECORD_KIND, RERECORD_WORKLOAD, NULL);
	g_autoptr(Elf) elf = program ? elf_file_open(program->bytes) : NULL;
	g_autofree char *id = elf ? elf_file_build_id(elf) : NULL;

	evidence_read(evidence, "buildid-list");
	if (id)
		evidence_demand(evidence, true, "%s", id);
}

static const struct check build_ids_check = {
	.name = "build-ids",
	.truth = TRUTH_ACCOUNT,
	.of_header = true,
	.settings = (const struct setting *const[]){ settings, NULL },
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.reads_workload = true,
	.give_evidence = give_evidence,
};
REGISTER(checks, build_ids_check);
