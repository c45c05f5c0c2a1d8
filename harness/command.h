/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* 4 is kselftest's "skip". Neither kselftest nor `git bisect` gives 99 a meaning of its own. */
enum status {
	STATUS_GREEN = 0,
	STATUS_FAILED = 1,
	STATUS_NOTHING_RAN = 4,
	STATUS_ERROR = 99,
	STATUS_BISECT_SKIP = 125,
};

/* One of perfvet's commands. Each has a file in commands/. */
struct command {
	const char *name;
	const char *operands, *summary;
	const char *examples; /* one a line, for --help */
	/* @argv starts with the command's name. An error is shown whatever the status. */
	enum status (*main)(const struct command *command, char **argv, GError **error);
};

/* An entry for command_parse(), such as OPTION("out", FILENAME, &out, "Where it goes", "DIR"). */
#define OPTION(name, type, into, about, value)                      \
	{                                                           \
		name, 0, 0, G_OPTION_ARG_##type, into, about, value \
	}

extern const struct command decode_command, check_command, report_command, doctor_command,
	explain_command, explore_command, kit_command, inspect_command, list_command, run_command,
	synth_command, vm_command;

/*
 * The value of --out in @argv, or NULL, even if the rest is bad usage. If @rest is not NULL, it
 * gets the other words.
 */
char *command_find_out(char **argv, GStrv *rest);

/* Reads the options in @entries, and handles --help. Leaves the operands in @operands. */
bool command_parse(const struct command *command, const GOptionEntry *entries, char **argv,
		   GStrv *operands, GError **error);
