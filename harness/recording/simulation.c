// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/simulation.h"

#include <string.h>

#include "decoders/code/elf_image.h"
#include "harness/recording/workload.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/sim/program.h"

#define MAX_COUNT 1000000
#define MAX_RATIO 255

/* perf 6.1 takes 2048 CPUs, and in a pipe an event's ids share a record of 64 KiB. */
#define MAX_FIRST_CPU 2000
#define MAX_SPARE_IDS 8000

/* Where an exec puts its program, as address space layout randomization might. */
#define EXEC_BIAS 0x555555000000ULL

static bool parse_ratios(const char *text, struct case_settings *settings, GError **error)
{
	struct machine_options *options = &settings->machine;
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	guint64 ratio;

	list_for_each(word, words) {
		if (options->ratio_count == MACHINE_MAX_RATIOS ||
		    !g_ascii_string_to_unsigned(*word, 10, 1, MAX_RATIO, &ratio, NULL))
			return set_error(error, "should be up to %d numbers from 1 to %d",
					 MACHINE_MAX_RATIOS, MAX_RATIO);
		options->ratios[options->ratio_count++] = (unsigned int)ratio;
	}
	return options->ratio_count || set_error(error, "needs a number");
}

const struct setting simulation_settings[] = {
	{ "workload", "", IN(workload) },
	{ "program", "", IN(program) },
	{ "exec", "", IN(exec) },
	{ "threads", "1", IN(machine.layout.threads), .min = 1, .max = MACHINE_MAX_THREADS },
	{ "rounds", "1", IN(rounds), .min = 1, .max = 1000 },
	{ "cpus", "1", IN(machine.layout.cpus), .min = 1, .max = MACHINE_MAX_CPUS },
	{ "buffers", "thread", IN(machine.layout.per_cpu), .choices = "thread|cpu" },
	{ "first-cpu", "0", IN(machine.layout.first_cpu), .max = MAX_FIRST_CPU },
	{ "other-cpus", "online", IN(machine.layout.others_offline), .choices = "online|offline" },
	{ "directory", "no", IN(machine.layout.directory), .choices = NO_OR_YES },
	{ "side-band", "usual", IN(machine.layout.other_records), .choices = "usual|all" },
	{ "spare-ids", "0", IN(machine.layout.spare_ids), .max = MAX_SPARE_IDS },
	{ "modifier", "none", IN(machine.layout.modifier), .choices = "none|H|G" },
	{ "slice", "0", IN(machine.time_slice), .max = MAX_COUNT },
	{ "interrupt-every", "0", IN(machine.interrupt_every), .max = MAX_COUNT },
	{ "interrupt-after", "plain", IN(machine.interrupt_anywhere), .choices = "plain|any" },
	{ "interrupt-by", "irq", IN(machine.faults), .choices = "irq|fault" },
	{ "overflow-every", "0", IN(trace_filter.overflow_every), .max = MAX_COUNT },
	{ "sync-every", "1000", IN(sync_every), .min = 1, .max = MAX_COUNT },
	{ "ratios", "24", .parse = parse_ratios },
	{ "ratio-every", "0", IN(machine.ratio_every), .max = MAX_COUNT },
	{ "pace", "usual", IN(machine.fast), .choices = "usual|fast" },
	{ "verbose", "no", IN(verbose), .choices = NO_OR_YES },
	{ "exits", "no", IN(exits), .choices = NO_OR_YES },
	{ "code", "kept", IN(replaced), .choices = "kept|replaced" },
	{ "seed", "1", IN(machine.seed), .max = G_MAXINT },
	{ 0 },
};

static bool validate_exec(const struct test_case *c, enum arch arch, GError **error)
{
	const char *name = c->settings.exec;

	if (c->settings.machine.layout.threads > 1 || workload_is_captured(arch, name) ||
	    workload_is_captured(arch, c->settings.workload))
		return set_error(error, "an exec needs one thread, and no captured run");
	return workload_exists(arch_name(arch), name, error);
}

bool simulation_validate(const struct test_case *c, enum arch arch, GError **error)
{
	const char *name = c->settings.workload, *text = c->settings.program;
	const struct layout *layout = &c->settings.machine.layout;

	if (layout->first_cpu && !layout->per_cpu)
		return set_error(error, "first-cpu needs per-CPU buffers");
	if (layout->directory && c->settings.piped)
		return set_error(error, "a pipe is no directory");
	if (c->settings.replaced &&
	    (layout->threads > 1 || !layout->timed || layout->kernel || c->settings.exits))
		return set_error(
			error,
			"replaced code needs one thread and times, without the kernel or exits");
	if (!*name == !*text)
		return set_error(error, "this case needs 'workload' or 'program', and not both");
	if (*c->settings.exec && !validate_exec(c, arch, error))
		return false;
	if (*text) {
		g_autoptr(Program) program = program_assemble(text, arch, error);

		return program;
	}
	if (workload_is_captured(arch, name) &&
	    (c->settings.machine.layout.threads > 1 || c->settings.rounds > 1))
		return set_error(error, "%s is a captured run, with one thread and one round",
				 name);
	return workload_exists(arch_name(arch), name, error);
}

char *simulation_lack(const struct test_case *c, enum arch arch)
{
	return workload_lack(arch_name(arch), c->settings.workload) ?:
		       workload_lack(arch_name(arch), c->settings.exec);
}

/* perf runs in the recording's folder, so a relative path lets the two be moved together. */
static struct image *assemble(const char *text, enum arch arch, const char *folder, GError **error)
{
	g_autofree char *path = g_build_filename(folder, RECORDING_PROGRAM, NULL);
	g_autoptr(Program) program = program_assemble(text, arch, error);
	struct image *image =
		program && program_write(program, path, error) ? elf_image_load(path, error) : NULL;

	if (image) {
		g_free(image->path);
		image->path = g_strdup("./" RECORDING_PROGRAM);
	}
	return image;
}

static bool add_exec(const char *name, enum arch arch, struct space *space, struct cache *cache,
		     GPtrArray *tracees, GError **error)
{
	struct image *image = workload_borrow(arch_name(arch), name, cache, error);
	struct tracee *second;

	if (!image)
		return false;
	space_load(space, image, EXEC_BIAS);
	g_array_index(space->mappings, struct mapping, space->mappings->len - 1).by_exec = true;
	if (image->is_32bit || space_program(space)->is_32bit)
		return set_error(error, "an exec needs two 64-bit programs");
	second = workload_emulate(image, 0, 1, cache, error);
	if (second)
		tracees->pdata[0] = exec_tracee_new(tracees->pdata[0], second, EXEC_BIAS);
	return second;
}

GPtrArray *simulation_load(const struct test_case *c, enum arch arch, struct cache *cache,
			   struct recording *recording, GError **error)
{
	const char *text = c->settings.program, *exec = c->settings.exec;
	struct image *program =
		*text ? assemble(text, arch, recording->folder, error) :
			workload_borrow(arch_name(arch), c->settings.workload, cache, error);
	g_autoptr(GPtrArray) tracees =
		workload_start(program, c->settings.machine.layout.threads, c->settings.rounds,
			       recording->space, *text ? NULL : cache, error);

	if (!tracees || (*exec && !add_exec(exec, arch, recording->space, cache, tracees, error)))
		return NULL;
	recording->space->replaced = c->settings.replaced;
	for (uint64_t tid = RUN_PID; tid < RUN_PID + tracees->len; tid++)
		g_array_append_val(recording->tids, tid);
	return g_steal_pointer(&tracees);
}

static bool keep_step(const struct step *step, void *steps, GError **error)
{
	return g_array_append_vals(steps, step, 1);
}

/* Steps count before the trace filter, since a program may also go on for ever outside a filter. */
struct step_limit {
	struct trace_filter filter;
	unsigned int steps;
};

static bool count_step(const struct step *step, void *data, GError **error)
{
	struct step_limit *limit = data;

	if (++limit->steps > WORKLOAD_MAX_STEPS)
		return set_error(error, "it takes more than %d steps", WORKLOAD_MAX_STEPS);
	return trace_filter_step(step, &limit->filter, error);
}

bool simulation_find_function(const struct space *space, const char *name, struct range *range,
			      GError **error)
{
	*range = space_function(space, name);
	return range->size ||
	       set_error(error, "%s has no function '%s'", space_program(space)->path, name);
}

bool simulation_run(const struct test_case *c, const struct kernel *kernel,
		    struct trace_filter_options filter, const GPtrArray *tracees,
		    struct recording *recording, GError **error)
{
	struct machine_options machine = c->settings.machine;
	GArray *steps = g_array_new(FALSE, FALSE, sizeof(struct step));

	machine.kernel = kernel;
	recording->piped = c->settings.piped;
	recording->run = (struct run){ machine.layout, recording->space, steps };
	if (machine_run(&machine, recording->space, (struct tracee **)tracees->pdata, count_step,
			&(struct step_limit){ { filter, keep_step, steps } }, error))
		return true;
	g_prefix_error(error, "%s: ", space_program(recording->space)->path);
	return false;
}

bool simulation_record(const struct recording *recording, struct recorder *recorder, GError **error)
{
	if (!recorder)
		return false;
	array_for_each(const struct step, step, recording->run.steps)
		recorder->step(recorder, step);
	return recorder->close(recorder, error);
}
