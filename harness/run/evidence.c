// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/evidence.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/results_file.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"
#include "src/base/text.h"

#define MANIFEST ".written-by-perfvet"

bool evidence_open(const char *out, GError **error)
{
	g_autofree char *results = g_build_filename(out, RESULTS_FILE, NULL),
			*probe = g_build_filename(out, ".perfvet-XXXXXX", NULL);
	struct stat status;
	int fd;

	if (g_mkdir_with_parents(out, 0777) || (fd = g_mkstemp(probe)) < 0)
		return set_error(error, "%s: cannot write results there: %s", out,
				 g_strerror(errno));
	close(fd);
	unlink(probe);
	if (!lstat(results, &status) &&
	    !(S_ISREG(status.st_mode) && (!status.st_size || results_file_is_ours(results))))
		return set_error(
			error,
			"%s: perfvet did not write this, and will not replace it; choose another --out",
			results);
	return true;
}

/* So that a folder comes after what is in it. */
static int longest_first(const void *a, const void *b)
{
	return (int)strlen(*(char *const *)b) - (int)strlen(*(char *const *)a);
}

/* Under the lock, which keeps us from a folder that another run is still filling. */
static void discard(const char *out, const char *folder)
{
	held_lock lock = folder_lock(out, -1);
	g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
	g_auto(GStrv) names = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ?
				      NULL :
				      text_read_lines(manifest, NULL);

	if (!names)
		return;
	qsort(names, g_strv_length(names), sizeof(*names), longest_first);
	list_for_each(name, names) {
		g_autofree char *path = g_build_filename(folder, *name, NULL);

		if (**name && !strstr(*name, ".."))
			remove(path);
	}
	unlink(manifest);
	rmdir(folder);
}

/* Where the case's own name is taken by something of the user's, a number follows it. */
static char *folder_name(const char *out, const char *name, unsigned int attempt)
{
	g_autofree char *numbered =
		attempt > 1 ? g_strdup_printf("%s~%u", name, attempt) : g_strdup(name);

	return g_build_filename(out, numbered, NULL);
}

void evidence_discard(const char *out, const char *name)
{
	bool existed = true;

	for (unsigned int attempt = 1; existed; attempt++) {
		g_autofree char *folder = folder_name(out, name, attempt);
		struct stat status;

		existed = !lstat(folder, &status);
		if (existed)
			discard(out, folder);
	}
}

static char *make_folder(const char *out, const char *name, GError **error)
{
	for (unsigned int attempt = 1;; attempt++) {
		g_autofree char *folder = folder_name(out, name, attempt);

		if (!mkdir(folder, 0777))
			return g_steal_pointer(&folder);
		if (errno != EEXIST) {
			set_errno_error(error, folder);
			return NULL;
		}
	}
}

struct keeper {
	const char *folder;
	int manifest;
};

/* A file is listed before it is written, so that the list is whole even if we are killed. */
static char *claim(struct keeper *keeper, const char *name, GError **error)
{
	if (dprintf(keeper->manifest, "%s\n", name) >= 0)
		return g_build_filename(keeper->folder, name, NULL);
	set_errno_error(error, keeper->folder);
	return NULL;
}

static bool keep_bytes(struct keeper *keeper, const char *name, const char *bytes, size_t size,
		       int mode, GError **error)
{
	g_autofree char *path = claim(keeper, name, error);

	return path && g_file_set_contents_full(path, bytes ?: "", (gssize)size,
						G_FILE_SET_CONTENTS_NONE, mode, error);
}

static bool keep_copy(struct keeper *keeper, const char *from, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(from, name, NULL);
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

	return !file || keep_bytes(keeper, name, g_mapped_file_get_contents(file),
				   g_mapped_file_get_length(file), 0666, error);
}

/* `perf record --threads` writes a folder, and a board's workload lies deep in some. */
static bool keep_recording(struct keeper *keeper, const char *from, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(names, g_strdup(RECORDING_FILE));
	g_ptr_array_add(names, g_strdup(RECORDING_SYMFS));
	g_ptr_array_add(names, g_strdup(RECORDING_PROGRAM));
	g_ptr_array_add(names, g_strdup(RECORDING_STDERR));
	g_ptr_array_add(names, g_strdup(ACCOUNT_FILE));
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		g_autofree char *path = g_build_filename(from, name, NULL), *copy = NULL;
		g_autoptr(GPtrArray) parts = folder_list(path, NULL);

		if (!parts && !keep_copy(keeper, from, name, error))
			return false;
		if (!parts)
			continue;
		copy = claim(keeper, name, error);
		if (!copy)
			return false;
		mkdir(copy, 0777);
		ptr_array_for_each(const char, part, parts)
			g_ptr_array_add(names, g_build_filename(name, part, NULL));
	}
	return true;
}

static bool keep_commands(struct keeper *keeper, const struct recording *recording,
			  const struct ruling *ruling, GError **error)
{
	g_autofree char *variables = text_shell_words((const char *[]){ PERF_ENVIRONMENT, NULL });
	g_autoptr(GString) script = g_string_new("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n");

	g_string_append_printf(script, "export HOME=\"$PWD\" %s\n", variables);
	if (recording->commands->len)
		g_string_append_printf(
			script,
			"\n# This made the recording; running it again would replace it.\n: %s",
			recording->commands->str);
	g_string_append_printf(script, "\n%s", ruling->commands->str);
	return keep_bytes(keeper, "commands.sh", script->str, script->len, 0777, error);
}

static bool keep_all(struct keeper *keeper, const struct ruling *ruling, GError **error)
{
	bool kept = keep_recording(keeper, ruling->recording->folder, error) &&
		    keep_commands(keeper, ruling->recording, ruling, error);

	array_for_each(const struct exhibit, exhibit, ruling->exhibits)
		kept = kept && keep_bytes(keeper, exhibit->name, exhibit->text,
					  strlen(exhibit->text), 0666, error);
	return kept;
}

bool evidence_keep(const char *out, const struct ruling *ruling, GError **error)
{
	held_lock lock = folder_lock(out, -1);
	g_autofree char *folder = make_folder(out, ruling->result->name, error), *manifest = NULL;
	struct keeper keeper = { folder };
	bool kept;

	if (!folder)
		return false;
	manifest = g_build_filename(folder, MANIFEST, NULL);
	keeper.manifest = open(manifest, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	kept = keeper.manifest < 0 ? set_errno_error(error, manifest) :
				     keep_all(&keeper, ruling, error);
	close(keeper.manifest);
	/* On a full disk, the reports need the room more. */
	if (kept)
		ruling->result->files = text_printable(folder);
	else
		folder_remove(folder);
	return kept;
}
