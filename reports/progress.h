/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>

/* One line on standard error, redrawn in place. Nothing is shown unless that is a terminal. */

void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Call before printing anything else. */
void progress_clear(void);
