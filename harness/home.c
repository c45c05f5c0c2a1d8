// SPDX-License-Identifier: GPL-2.0-only
#include "harness/home.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "src/base/each.h"
#include "src/base/error.h"

static void *find_home(void *unused)
{
	/* A chroot may have no /proc. */
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL) ?:
					   realpath((const char *)getauxval(AT_EXECFN), NULL);

	return g_path_get_dirname(program ?: "");
}

char *home_path(const char *first, ...)
{
	static GOnce once = G_ONCE_INIT;
	const char *folder = g_once(&once, find_home, NULL);
	g_autofree char *rest = NULL;
	va_list args;

	va_start(args, first);
	rest = g_build_filename_valist(first, &args);
	va_end(args);
	return g_build_filename(folder, rest, NULL);
}

bool home_is_complete(GError **error)
{
	static const char *const parts[] = { "dlfilter.so", "vpmu" };

	table_for_each(part, parts) {
		g_autofree char *path = home_path(*part, NULL);

		if (access(path, R_OK))
			return set_errno_error(error, path);
	}
	return true;
}
