// SPDX-License-Identifier: GPL-2.0-only
#include "reports/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static bool wanted(void)
{
	return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb");
}

void progress_show(const char *format, ...)
{
	struct winsize terminal = { 0 };
	char line[256];
	va_list args;

	if (!wanted())
		return;
	va_start(args, format);
	g_vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
	fprintf(stderr, ERASE_LINE "%.*s", (terminal.ws_col ?: 80) - 1, line);
}

void progress_clear(void)
{
	if (wanted())
		fputs(ERASE_LINE, stderr);
}
