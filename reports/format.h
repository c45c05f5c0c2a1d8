/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdio.h>

#include "reports/results.h"
#include "src/base/registry.h"

/* A report that is printed while the run goes on. Each does REGISTER(formats, ...). */
struct format {
	const char *name;
	void (*begin)(FILE *out, const struct results *results);
	void (*add)(FILE *out, unsigned int number, const struct result *result); /* from 1 */
	void (*end)(FILE *out, const struct results *results);
};

extern const struct format console_format;

const struct format *format_named(const char *name, GError **error);

/* What --help says of --format. */
char *format_help(void);

/* A result's details, and how to repeat it and where its files are, each line after @prefix. */
void format_details(FILE *out, const char *prefix, const struct result *result);

/* The verdicts of each source and the changes from the baseline, each line after @prefix. */
void format_totals(FILE *out, const char *prefix, const struct results *results);
