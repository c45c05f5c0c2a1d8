/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets @error to a message for the user. Always false, so that a caller can return it. */
bool set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a failed system call: "@subject: <what errno says>". */
bool set_errno_error(GError **error, const char *subject);

/* A reason to refuse something, if it @holds. */
struct objection {
	bool holds;
	const char *text;
};

/* Fails on the first objection that holds. The list ends with one that has no text. */
bool withstands(const struct objection *objections, GError **error);
