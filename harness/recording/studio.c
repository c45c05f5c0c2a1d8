// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/studio.h"

#include <sched.h>
#include <string.h>

#include "harness/home.h"
#include "harness/recording/virtual_pmu.h"
#include "harness/recording/workload.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"

/* The mock is the same on every CPU, so it need not be tried on hundreds. */
#define MAX_MOCK_SPOTS 4

/* Where `make arm64-perf` unpacks Debian's perf and its libraries. */
#define FOREIGN_ROOT "arm64-perf"

const struct setting studio_mock_settings[] = {
	{ "mishap", "none", .choices = MISHAP_NAMES },
	{ 0 },
};

struct studio {
	const struct perf *perf;
	struct store *store;
	struct trace_request request;
	struct board board;
	const char *mock; /* the folder with its plan; NULL for real hardware */
};

char *studio_mock_lack(enum arch arch)
{
	g_autofree char *foreign_perf = home_path(FOREIGN_ROOT, "usr/bin/perf", NULL),
			*library = home_path("vpmu", NULL), *qemu = NULL;

	if (strpbrk(library, ":;"))
		return g_strdup(
			"needs perfvet in a folder whose path has no ':' or ';', which LD_LIBRARY_PATH cannot hold");
	if (arch == board_host_arch())
		return NULL;
	qemu = g_find_program_in_path("qemu-aarch64");
	return qemu && g_file_test(foreign_perf, G_FILE_TEST_EXISTS) ?
		       NULL :
		       g_strdup("needs an arm64 perf to record with: `make deps arm64-perf`");
}

char *studio_lack(const struct trace_request *request, bool mock)
{
	g_auto(Board) board = board_here(request->arch);
	char *lack = mock ? studio_mock_lack(request->arch) : board_lack(&board, request);

	return !lack && request_is_cpu_wide(request) && !rings_can_be_wide() ?
		       g_strdup(NEEDS_WHOLE_CPUS) :
		       lack;
}

static char *stage_path(void)
{
	return workload_path(workload_native(board_host_arch()), "stage");
}

static GArray *find_spots(const struct studio *studio, bool everywhere, GError **error)
{
	g_autofree char *stage = stage_path(), *pmu = board_pmu_path(&studio->board, NULL);
	struct child_spec spec = { .argv = (const char *[]){ stage, "takes", pmu, NULL },
				   .seconds = studio->perf->seconds,
				   .max_bytes = 1 << 20,
				   .cancel_fd = -1 };
	g_autoptr(Child) child = NULL;
	g_auto(GStrv) lines = NULL;
	GArray *spots;

	if (!everywhere)
		return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(struct spot)),
					   &(struct spot){ (unsigned int)sched_getcpu(), "-" }, 1);
	child = child_run(&spec, error);
	if (!child)
		return NULL;
	lines = g_strsplit(child->out->str, "\n", -1);
	spots = take_spots(lines, true);
	return g_array_set_size(spots, studio->mock ? MIN(spots->len, MAX_MOCK_SPOTS) : spots->len);
}

/* Under qemu-user, the mock is the guest's and not qemu's own, and it needs the broker. */
static void add_foreign_perf(GStrvBuilder *prefix, char *const *variables)
{
	g_autofree char *broker = home_path("vpmu", "broker", NULL),
			*root = home_path(FOREIGN_ROOT, NULL),
			*perf = home_path(FOREIGN_ROOT, "usr/bin/perf", NULL);

	g_strv_builder_add_many(prefix, broker, "qemu-aarch64", "-L", root, NULL);
	list_for_each(variable, variables)
		g_strv_builder_add_many(prefix, "-E", *variable, NULL);
	g_strv_builder_add(prefix, perf);
}

static struct child *run_stage(const struct studio *studio, struct spot spot,
			       struct recording *recording, GError **error)
{
	const struct trace_request *request = &studio->request;
	g_autofree char *stage = stage_path(), *cpu = g_strdup_printf("%u", spot.cpu),
			*library = home_path("vpmu", arch_name(request->arch), NULL);
	g_autofree char *workload = workload_path(workload_native(request->arch),
						  take_workload(request)),
			*qemu = g_find_program_in_path("qemu-aarch64");
	g_auto(GStrv) args = take_arguments(request, space_program(recording->space)),
		      variables = NULL, words = NULL;
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	bool foreign = request->arch != board_host_arch();

	if (studio->mock)
		variables = virtual_pmu_variables(studio->mock, library);
	g_strv_builder_add_many(command, stage,
				request->target == TARGET_ATTACHED ? "attach" : "launch", cpu,
				spot.sink, foreign ? qemu : NULL, NULL);
	g_strv_builder_add_many(command, workload, "--", NULL);
	if (foreign)
		add_foreign_perf(command, variables);
	else
		perf_add_command(studio->perf, command);
	words = g_strv_builder_end(command);
	return perf_run(
		studio->perf,
		&(struct perf_call){ .folder = recording->folder,
				     .args = (const char *const *)args,
				     .variables = foreign ? NULL : (const char *const *)variables,
				     .command = (const char *const *)words },
		recording->commands, error);
}

static bool make_take(const struct studio *studio, struct spot spot, struct recording *recording,
		      GError **error)
{
	g_autoptr(Child) child = run_stage(studio, spot, recording, error);

	if (!child)
		return false;
	recording->take = take_new(spot, studio->request, &studio->board);
	recording->take->said = g_strdup(child->err->str);
	return recording_end(recording, child, studio->request.pipe, error) &&
	       (recording->failure || take_read(recording, studio->store, error));
}

static bool make_takes(const struct studio *studio, const GArray *spots, struct recording *first,
		       GError **error)
{
	struct recording *recording = NULL;

	array_for_each(const struct spot, spot, spots) {
		recording = recording ? recording_follow(recording, error) : first;
		if (!recording || !make_take(studio, *spot, recording, error))
			return false;
	}
	return recording || set_error(error, "the stage finds no CPU to run on");
}

static bool set_up_mock(struct studio *studio, enum mishap mishap,
			const struct recording *recording, GError **error)
{
	studio->mock = virtual_pmu_prepare(studio->store, recording->space, mishap, error);
	if (!studio->mock)
		return false;
	g_free(studio->board.sysfs);
	studio->board.sysfs = g_build_filename(studio->mock, "sys", NULL);
	return true;
}

/* A trace unit serves one event at a time, so all of perfvet's recordings on it take turns. */
static FolderLock claim_hardware(const struct studio *studio)
{
	g_autofree char *pmu = board_pmu_path(&studio->board, NULL);

	return folder_lock(pmu, studio->perf->cancel_fd);
}

bool studio_record(const struct test_case *c, enum arch arch, bool mock, const struct rig *rig,
		   struct recording *recording, GError **error)
{
	struct studio studio = { rig->perf, rig->store, take_request(c, arch), board_here(arch),
				 NULL };
	struct image *relay = workload_load(workload_native(arch), "relay", error);
	held_lock claim = mock ? -1 : claim_hardware(&studio);
	g_autoptr(GArray) spots = NULL;
	bool made = relay;

	if (relay)
		space_load(recording->space, relay, 0);
	made = made && (!mock || set_up_mock(&studio, case_choice(c, "mishap"), recording, error));
	spots = made ? find_spots(&studio, case_is(c, "everywhere", "yes"), error) : NULL;
	made = spots && make_takes(&studio, spots, recording, error);
	board_clear(&studio.board);
	return made;
}
