// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "harness/cases/suite.h"
#include "harness/command.h"
#include "harness/recording/kit.h"
#include "src/base/error.h"

static enum status kit(const struct command *command, char **argv, GError **error)
{
	g_autofree char *arch = NULL, *out = NULL;
	g_auto(GStrv) operands = NULL, folders = NULL;
	g_autoptr(Suite) suite = NULL;
	const GOptionEntry entries[] = {
		OPTION("arch", STRING, &arch,
		       "The board's: x86_64 for Intel PT, arm64 for CoreSight", "ARCH"),
		OPTION("out", FILENAME, &out, "A new or empty folder for the kit", "DIR"),
		OPTION("cases", FILENAME_ARRAY, &folders, "Also the cases in DIR/cases", "DIR"),
		{ 0 },
	};
	bool arm;

	if (!command_parse(command, entries, argv, &operands, error))
		return STATUS_ERROR;
	arm = !g_strcmp0(arch, arch_name(ARCH_ARM64));
	if (operands || !out || !(arm || !g_strcmp0(arch, arch_name(ARCH_X86_64)))) {
		set_error(error, "kit takes --arch x86_64 or --arch arm64, and --out DIR");
		return STATUS_ERROR;
	}
	suite = suite_load(folders, false, error);
	if (!suite || !kit_write(out, arm ? ARCH_ARM64 : ARCH_X86_64, suite->cases, error))
		return STATUS_ERROR;
	printf("Copy %s to the board, and run `sh record.sh` in it there, as root if you can.\nBring it back for `perfvet run --from DIR`.\n",
	       out);
	return STATUS_GREEN;
}

const struct command kit_command = { "kit", "",
				     "Write a folder that records the hardware cases on a board.",
				     "perfvet kit --arch arm64 --out kit", kit };
