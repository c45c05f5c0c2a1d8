/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* What libFuzzer calls with each input. It returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* For a reader that takes a path: one that leads to the input, until the next call. */
static inline const char *fuzz_file(const uint8_t *bytes, size_t size)
{
	static char *path;
	static int fd;

	if (!path) {
		fd = memfd_create("input", MFD_CLOEXEC);
		path = g_strdup_printf("/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) || pwrite(fd, bytes, size, 0) != (ssize_t)size)
		g_error("cannot write %s", path);
	return path;
}
