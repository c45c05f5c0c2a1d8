// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/command.h"
#include "src/base/each.h"
#include "src/base/janitor.h"
#include "src/base/text.h"

static const struct command *const commands[] = {
	&run_command,	 &explain_command, &report_command,  &list_command,
	&doctor_command, &inspect_command, &decode_command,  &check_command,
	&kit_command,	 &synth_command,   &explore_command, &vm_command
};

static void print_usage(FILE *out)
{
	fputs("Usage: perfvet COMMAND [OPTION...]\n\nChecks that a perf binary records and decodes correctly.\n\n",
	      out);
	table_for_each(command, commands)
		fprintf(out, "  %-7s %-20s  %s\n", (*command)->name, (*command)->operands,
			(*command)->summary);
	fputs("\nExamples:\n  perfvet run --perf ./perf\n  perfvet doctor\n\n"
	      "`perfvet COMMAND --help` lists a command's options, and `perfvet --version` gives the version.\n",
	      out);
}

static enum status run(const struct command *command, char **argv)
{
	g_autoptr(GError) error = NULL;
	enum status status;

	janitor_start();
	status = command->main(command, argv, &error);
	janitor_stop();

	/* A pipe's reader may leave early, but a file must get all. */
	if (!error && (fflush(stdout) || ferror(stdout)) &&
	    lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0) {
		fputs("perfvet: standard output: not all could be written\n", stderr);
		status = status ?: STATUS_ERROR;
	}
	if (error) {
		g_autofree char *message = text_printable(error->message);

		fprintf(stderr, "perfvet: %s\n", message);
	}
	return status;
}

int main(int argc, char **argv)
{
	/* If a standard descriptor is closed, no file of ours may take its place. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
			return STATUS_ERROR;
	/* Whatever we inherit, we must be able to wait for our children and to read our files. */
	signal(SIGCHLD, SIG_DFL);
	umask(umask(0) & ~(mode_t)S_IRWXU);
	setlocale(LC_CTYPE, "C.UTF-8");

	if (argc > 1 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))) {
		print_usage(stdout);
		return STATUS_GREEN;
	}
	if (argc > 1 && g_str_equal(argv[1], "--version")) {
		puts("perfvet " PERFVET_VERSION);
		return STATUS_GREEN;
	}
	table_for_each(command, commands)
		if (argc > 1 && g_str_equal(argv[1], (*command)->name))
			return (int)run(*command, argv + 1);
	if (argc > 1)
		fprintf(stderr, "perfvet: no command '%s'\n\n", argv[1]);
	print_usage(stderr);
	return STATUS_ERROR;
}
