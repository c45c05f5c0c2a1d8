// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_input.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/error.h"
#include "src/base/folder.h"

typedef FILE InputFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputFile, fclose)

static GBytes *map(FILE *file, GError **error)
{
	g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(file), FALSE, error);

	return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

static GBytes *map_copy(FILE *in, const char *path, GError **error)
{
	g_autoptr(InputFile) copy = folder_nameless_file(error);
	uint64_t block[1 << 13] = { 0 };
	size_t size = fread(block, 1, sizeof(block[0]), in);
	bool wanted = perf_is_magic(block[0]);

	if (!copy)
		return NULL;
	while (size && fwrite(block, 1, size, copy) == size && wanted)
		size = fread(block, 1, sizeof(block), in);
	if (ferror(in))
		set_errno_error(error, path);
	else if (ferror(copy) || fflush(copy))
		set_errno_error(error, g_get_tmp_dir());
	else
		return map(copy, error);
	return NULL;
}

GBytes *perf_input_map(const char *path, GError **error)
{
	g_autoptr(InputFile) file =
		g_str_equal(path, "-") ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
	struct stat status;

	if (!file || fstat(fileno(file), &status)) {
		set_errno_error(error, path);
		return NULL;
	}
	return S_ISREG(status.st_mode) && status.st_size ? map(file, error) :
							   map_copy(file, path, error);
}
