// SPDX-License-Identifier: GPL-2.0-only
/* The files that the mock puts in place of some in /proc, and the one that it writes. */
#include <err.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/vpmu/mock.h"

#define PROC "/" VPMU_PROC_FOLDER "/"

static const char *redirect(const char *path, char other[PATH_MAX])
{
	const char *folder = getenv(VPMU_VARIABLE);

	if (!folder || strncmp(path, PROC, strlen(PROC)) != 0)
		return path;
	snprintf(other, PATH_MAX, "%s%s", folder, path);
	return access(other, F_OK) ? path : other;
}

int open64(const char *path, int flags, ...)
{
	char other[PATH_MAX];
	va_list list;
	mode_t mode;

	va_start(list, flags);
	mode = va_arg(list, mode_t);
	va_end(list);
	return NEXT(open64)(redirect(path, other), flags, mode);
}

FILE *fopen64(const char *path, const char *mode)
{
	char other[PATH_MAX];

	return NEXT(fopen64)(redirect(path, other), mode);
}

void log_line(const char *format, ...)
{
	char path[PATH_MAX];
	va_list list;
	FILE *file;

	if (!plan.plays_tape)
		return;
	snprintf(path, sizeof(path), "%s/" VPMU_LOG_FILE, plan_folder);
	file = fopen(path, "ae");
	if (!file)
		err(MOCK_FAILED, "%s", path);
	va_start(list, format);
	vfprintf(file, format, list);
	va_end(list);
	fputc('\n', file);
	if (fclose(file))
		err(MOCK_FAILED, "%s", path);
}
