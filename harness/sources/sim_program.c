// SPDX-License-Identifier: GPL-2.0-only
/*
 * A real program runs under qemu-user, as for `perfvet synth`. The reference decoder must find the
 * whole truth in the file. The check "decoding" then holds perf to the reference.
 */
#include <stdio.h>
#include <unistd.h>

#include "harness/home.h"
#include "harness/recording/synthesis.h"
#include "harness/recording/truth_log.h"
#include "harness/recording/workload.h"
#include "harness/source.h"
#include "src/base/each.h"
#include "src/base/error.h"

#define SECONDS 300

/* Not the user's, where a name may stand for a wrapper. */
#define SYSTEM_PATH "/usr/bin:/bin"

enum {
	TRACE_NATIVE,
	TRACE_PT,
	TRACE_ETM,
	TRACE_ETE,
};

static bool check_command(const char *text, GError **error)
{
	return g_shell_parse_argv(text, NULL, NULL, error);
}

static const struct setting settings[] = {
	{ "command", NULL, IN(real.command), .check = check_command },
	{ "uses", "", IN(real.uses) },
	{ "trace", "native", IN(real.trace), .choices = "native|pt|etm|ete" },
	{ "timing", "", IN(real.timing) },
	{ "cpus", "1", IN(machine.layout.cpus), .min = 1, .max = MACHINE_MAX_CPUS },
	{ 0 },
};

static enum arch arch_of(const struct test_case *c)
{
	if (c->settings.real.trace == TRACE_NATIVE)
		return HOST_ARCH;
	return c->settings.real.trace == TRACE_PT ? ARCH_X86_64 : ARCH_ARM64;
}

static bool choose_unit(const struct test_case *c, struct unit_choice *unit, GError **error)
{
	const char *timing = c->settings.real.timing;

	*unit = (struct unit_choice){ .ete = c->settings.real.trace == TRACE_ETE };
	return !*timing || protocol_find_timing(protocol_of_arch(arch_of(c)), timing, unit, error);
}

static bool complete(struct test_case *c, GError **error)
{
	return choose_unit(c, &(struct unit_choice){ 0 }, error);
}

/* One of workloads/programs/, or else the machine's own. NULL if there is none for @arch. */
static char *find_program(const char *name, enum arch arch)
{
	g_autofree char *kind = g_strconcat("programs-", arch_name(arch), NULL),
			*path = workload_path(kind, name);
	g_auto(GStrv) folders = g_strsplit(arch == HOST_ARCH ? SYSTEM_PATH : "", ":", -1);

	for (char **folder = folders; access(path, X_OK); folder++) {
		if (!*folder)
			return NULL;
		g_free(path);
		path = g_build_filename(*folder, name, NULL);
	}
	return g_steal_pointer(&path);
}

static GStrv words_of(const char *text)
{
	GStrv words = NULL;

	g_shell_parse_argv(text, NULL, &words, NULL);
	return words;
}

static char *lack_of_program(const char *name, enum arch arch)
{
	g_autofree char *path = find_program(name, arch);

	return path ? NULL :
		      g_strdup_printf("needs %s for %s: install it, or a compiler for that", name,
				      arch_name(arch));
}

static char *lack(const struct test_case *c, const struct run_env *env)
{
	g_auto(GStrv) argv = words_of(c->settings.real.command),
		      others = words_of(c->settings.real.uses);
	enum arch arch = arch_of(c);
	char *text = lack_of_program(*argv, arch);

	list_for_each(name, others)
		text = text ?: lack_of_program(*name, arch);
	if (!text && arch == ARCH_X86_64 && !has_libipt)
		return g_strdup("needs libipt: install libipt-dev, and build perfvet again");
	return text ?: qemu_process_lack(arch);
}

static bool trace(const struct test_case *c, struct synthesis *synthesis, GError **error)
{
	g_auto(GStrv) argv = words_of(c->settings.real.command);
	g_autofree char *program = find_program(*argv, arch_of(c));
	struct qemu_process *process = synthesis->process;
	bool traced;

	if (!program)
		return set_error(error, "%s is gone", *argv);
	g_free(*argv);
	*argv = g_strdup(program);
	traced = choose_unit(c, &synthesis->unit, error) &&
		 qemu_process_start(process, program, argv, synthesis->space, error) &&
		 synthesize(synthesis, error);
	qemu_process_stop(process);
	return traced &&
	       (!process->status || set_error(error, "%s has %s", program,
					      process->timed_out ? "not ended in time" : "failed"));
}

static bool record(const struct test_case *c, const struct run_env *env,
		   struct recording *recording, GError **error)
{
	static const char *const environment[] = { "PATH=" SYSTEM_PATH, "LC_ALL=C", NULL };
	g_autofree char *symfs = g_build_filename(recording->folder, RECORDING_SYMFS, NULL),
			*made = g_build_filename(symfs, RECORDING_FILE, NULL),
			*path = g_build_filename(recording->folder, RECORDING_FILE, NULL);
	struct qemu_process process = { arch_of(c), SECONDS, env->perf->cancel_fd, environment,
					.quiet = true };
	g_auto(TruthLog) truth = { 0 };
	struct synthesis synthesis = { .space = recording->space,
				       .process = &process,
				       .cpus = c->settings.machine.layout.cpus,
				       .out = symfs,
				       .cancel_fd = process.cancel_fd,
				       .witness = truth_log_step,
				       .data = &truth };

	recording->has_symfs = true;
	return trace(c, &synthesis, error) &&
	       (!rename(made, path) || set_errno_error(error, path)) &&
	       truth_log_audit(&truth, protocol_of_arch(process.arch), path, symfs, error);
}

static const struct source sim_program_source = {
	.name = "sim-program",
	.rank = 3,
	.truth = TRUTH_NONE,
	.simulated = true,
	.slow = true,
	.needs = "",
	.settings = (const struct setting *const[]){ settings, NULL },
	.complete = complete,
	.lack = lack,
	.record = record,
};
REGISTER(sources, sim_program_source);
