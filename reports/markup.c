// SPDX-License-Identifier: GPL-2.0-only
#include "reports/markup.h"

void markup_add(GString *text, const char *format, ...)
{
	g_autofree char *part = NULL;
	va_list args;

	va_start(args, format);
	part = g_markup_vprintf_escaped(format, args);
	va_end(args);
	g_string_append(text, part);
}
