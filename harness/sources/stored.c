// SPDX-License-Identifier: GPL-2.0-only
/* A perf.data that a team keeps beside its cases. */
#include <string.h>
#include <unistd.h>

#include "decoders/file/perf_data.h"
#include "harness/reproducer/files.h"
#include "harness/source.h"
#include "src/base/error.h"

#define BUILD_ID_CACHE "/.debug"

/* Where a file's name starts in the body of an MMAP record, and of an MMAP2. */
#define MMAP_NAME_AT 32
#define MMAP2_NAME_AT 64

static const struct setting settings[] = {
	{ "data", NULL, IN(data), .is_path = true },
	{ "symfs", "", IN(symfs), .is_path = true },
	{ 0 },
};

static bool complete(struct test_case *c, GError **error)
{
	const struct case_settings *s = &c->settings;

	if (access(s->data, R_OK))
		return set_errno_error(error, s->data);
	return !*s->symfs || g_file_test(s->symfs, G_FILE_TEST_IS_DIR) ||
	       set_error(error, "%s: no such folder", s->symfs);
}

struct symfs {
	const char *theirs;
	char *ours;
};

static bool link_file(const struct symfs *symfs, const char *name)
{
	g_autofree char *path = g_canonicalize_filename(name, "/"),
			*target = g_strconcat(symfs->theirs, path, NULL),
			*link = g_strconcat(symfs->ours, path, NULL),
			*parent = g_path_get_dirname(link);

	/* A file that is mapped twice has its link already. */
	return !access(target, R_OK) && !g_mkdir_with_parents(parent, 0777) &&
	       !symlink(target, link);
}

/* A symfs may be a whole system, of which a reproducer takes only what the recording has mapped. */
static bool link_mapped_file(const struct perf_record *record, void *data, GError **error)
{
	size_t at = record->header.type == PERF_RECORD_MMAP2 ? MMAP2_NAME_AT : MMAP_NAME_AT;
	const struct symfs *symfs = data;
	g_autofree char *name = NULL, *path = NULL;

	if ((record->header.type != PERF_RECORD_MMAP && record->header.type != PERF_RECORD_MMAP2) ||
	    record->body.left <= at)
		return true;
	name = g_strndup((const char *)record->body.at + at, record->body.left - at);
	path = g_build_filename(symfs->theirs, name, NULL);
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		link_file(symfs, name);
	return true;
}

/* perf gets a copy, since `perf inject` can change a file in place. */
static bool record(const struct test_case *c, const struct run_env *env,
		   struct recording *recording, GError **error)
{
	g_autofree char *ours = g_build_filename(recording->folder, RECORDING_SYMFS, NULL);
	g_autoptr(PerfData) data = perf_data_salvage(c->settings.data, error);
	g_autoptr(FolderFiles) files = folder_files_new();
	struct symfs symfs = { c->settings.symfs, ours };

	if (!data)
		return false;
	recording->piped = data->piped;
	recording->has_symfs = *symfs.theirs;
	if (recording->has_symfs) {
		g_mkdir_with_parents(ours, 0777);
		perf_data_walk(data, link_mapped_file, &symfs, NULL);
		link_file(&symfs, BUILD_ID_CACHE);
	}
	folder_files_copy_tree(files, RECORDING_FILE, c->settings.data, NULL);
	return folder_files_write(files, recording->folder, error);
}

static const struct source stored_source = {
	.name = "stored",
	.rank = 20,
	.truth = TRUTH_NONE,
	.needs = "",
	.settings = (const struct setting *const[]){ settings, NULL },
	.complete = complete,
	.record = record,
};

REGISTER(sources, stored_source);
