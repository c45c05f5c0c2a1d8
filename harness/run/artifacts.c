// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/artifacts.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/results_file.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"
#include "src/base/manifest.h"
#include "src/base/text.h"

bool artifacts_open(const char *out, GError **error)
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

/* Under the lock, which keeps us from a folder that another run is still filling. */
static void discard(const char *out, const char *folder)
{
	held_lock lock = folder_lock(out, -1);
	g_autoptr(Manifest) manifest = manifest_open(folder);

	manifest_remove_all(manifest);
}

/* Where the case's own name is taken by something of the user's, a number follows it. */
static char *folder_name(const char *out, const char *name, unsigned int attempt)
{
	g_autofree char *numbered =
		attempt > 1 ? g_strdup_printf("%s~%u", name, attempt) : g_strdup(name);

	return g_build_filename(out, numbered, NULL);
}

void artifacts_discard(const char *out, const char *name)
{
	bool existed = true;

	for (unsigned int attempt = 1; existed; attempt++) {
		g_autofree char *folder = folder_name(out, name, attempt);
		struct stat status;

		existed = !lstat(folder, &status);
		if (existed && S_ISDIR(status.st_mode))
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

bool artifacts_keep(const char *out, const struct reproducer *reproducer, GError **error)
{
	struct result *result = reproducer->outcome->result;
	held_lock lock = folder_lock(out, -1);
	g_autofree char *folder = make_folder(out, result->name, error);
	bool kept;

	if (!folder)
		return false;
	kept = folder_files_write(reproducer->files, folder, error);
	/* On a full disk, the reports need the room more. */
	if (kept)
		result->files = text_printable(folder);
	else
		folder_remove(folder);
	return kept;
}
