// SPDX-License-Identifier: GPL-2.0-only
#include "harness/perf.h"

#include <string.h>
#include <unistd.h>

#include "harness/event_probe.h"
#include "harness/guest/vm.h"
#include "harness/sanitizer.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"
#include "src/base/text.h"

#define OPENCSD "libopencsd"

static GStrv set_all(GStrv environment, const char *const *variables)
{
	list_for_each(variable, variables) {
		g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);

		environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
	}
	return environment;
}

/* The rest of our environment stays, since a wrapper script or a private build may need it. */
static GStrv hermetic_environment(const struct perf_call *call)
{
	static const char *const unwanted[] = { "PERF_BUILDID_DIR",	"PERF_CPUID",
						"PERF_PAGER",		"PERF_CONFIG_NOSYSTEM",
						"PERF_CONFIG_NOGLOBAL", "PERF_TEST_ATTR" };
	static const char *const settings[] = { PERF_ENVIRONMENT, NULL };
	GStrv environment = g_environ_setenv(g_get_environ(), "HOME", call->folder, TRUE);

	table_for_each(name, unwanted)
		environment = g_environ_unsetenv(environment, *name);
	return set_all(set_all(sanitizer_environment(environment), settings), call->variables);
}

static void log_command(const struct perf_call *call, char **argv, GString *log)
{
	g_autofree char *variables = text_shell_words(call->variables),
			*command = text_shell_words((const char *const *)argv);
	g_autofree char *input = text_shell_words((const char *[]){ call->input, NULL });

	if (call->input)
		g_string_append_printf(log, "cat %s | ", input);
	if (*variables)
		g_string_append_printf(log, "env %s ", variables);
	g_string_append_printf(log, "%s\n", command);
}

void perf_add_command(const struct perf *perf, GStrvBuilder *words)
{
	list_for_each(word, perf->wrapper)
		g_strv_builder_add(words, *word);
	g_strv_builder_add(words, perf->path);
}

/*
 * Where a user may lock only so much in all, the recordings of all runs take turns. So do those
 * with a breakpoint on all CPUs, which takes one of four registers from every task.
 */
static struct child *run_in_turn(const struct child_spec *spec, const struct perf_call *call,
				 bool records, GError **error)
{
	held_lock registers =
		call->sets_all_breakpoints ?
			folder_lock("/sys/bus/event_source/devices/breakpoint", spec->cancel_fd) :
			-1;
	held_lock lock =
		records && rings_share_mlock_limit() ?
			folder_lock("/sys/bus/event_source/devices/software", spec->cancel_fd) :
			-1;

	return child_run(spec, error);
}

/* The kernel's symbols take an emulated perf longer than all else, and few cases need them. */
static struct child *run_in_guest(struct vm *vm, struct child_spec spec,
				  const struct perf_call *call, GError **error)
{
	spec.hide_kallsyms = !call->needs_kallsyms;
	spec.folder = call->guest_log ? spec.folder : NULL;
	return vm_run(vm, &spec, call->guest_log, error);
}

struct child *perf_run(const struct perf *perf, const struct perf_call *call, GString *log,
		       GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) environment = hermetic_environment(call), argv = NULL;
	g_autofree char *input =
		call->input ? g_canonicalize_filename(call->input, call->folder) : NULL;
	struct child_spec spec = {
		.envp = (const char *const *)environment,
		.folder = call->folder,
		.input = input,
		.seconds = perf->seconds,
		.max_bytes = call->max_bytes ?: PERF_MAX_OUTPUT_BYTES,
		.max_memory = call->consumer ? 0 : PERF_MAX_MEMORY_BYTES,
		.cancel_fd = perf->cancel_fd,
		.drop_capabilities = perf->drop_capabilities && !call->needs_kallsyms,
		.hide_kallsyms = call->hide_kallsyms,
		.consumer = call->consumer,
	};
	bool records = call->records || g_str_equal(*call->args, "record"),
	     writes = records || g_str_equal(*call->args, "inject");
	g_autoptr(Child) child = NULL;

	if (call->command)
		g_strv_builder_addv(builder, (const char **)call->command);
	else
		perf_add_command(perf, builder);
	g_strv_builder_addv(builder, (const char **)call->args);
	argv = g_strv_builder_end(builder);
	spec.argv = (const char *const *)argv;
	log_command(call, argv, log);
	/* perf does not always say so when a write fails. */
	if (writes && !resources_check_disk(call->folder, error))
		return NULL;
	child = perf->vm ? run_in_guest(perf->vm, spec, call, error) :
			   run_in_turn(&spec, call, records, error);
	if (!child || (writes && !resources_check_disk(call->folder, error)) ||
	    !(perf->vm || perf_had_resources(child, error)))
		return NULL;
	sanitizer_examine(child);
	return g_steal_pointer(&child);
}

struct child *perf_ask(const struct perf *perf, const char *const *args,
		       const char *const *variables, GError **error)
{
	g_autoptr(GString) log = g_string_new(NULL);

	return perf_run(perf, &(struct perf_call){ "/", args, .variables = variables }, log, error);
}

static struct child *ask_version(const struct perf *perf, const char *variable, GError **error)
{
	return perf_ask(perf, (const char *[]){ "version", "--build-options", NULL },
			(const char *[]){ variable, NULL }, error);
}

static char *find_program(const char *program, GError **error)
{
	char *found = child_find_program(program);

	if (found)
		return found;
	if (!strchr(program, '/'))
		set_error(
			error,
			"%s: not found in PATH; install it (`make deps`), or name one with --perf",
			program);
	else if (access(program, X_OK))
		set_errno_error(error, program);
	else
		set_error(error, "%s: not a program", program);
	return NULL;
}

static void read_version(struct perf *perf, const struct child *child)
{
	const char *said = strstr(child->out->str, "perf version ");
	g_autofree char *word = NULL;

	said = said ? said + strlen("perf version ") : "unknown";
	word = g_strndup(said, MIN(strcspn(said, " \n"), 100));
	perf->version_text = text_printable(word);
	version_parse(word, &perf->version);
	perf->build_options = g_strdup(child->out->str);
}

struct perf *perf_open(const char *program, double seconds, int cancel_fd, GError **error)
{
	g_autoptr(Perf) perf = g_new(struct perf, 1);
	g_autoptr(Child) child = NULL;

	*perf = (struct perf){ .path = find_program(program, error),
			       .seconds = seconds,
			       .cancel_fd = cancel_fd };
	if (!perf->path)
		return NULL;
	/*
	 * With CAP_SYSLOG perf reads all kernel symbols, several times, which few cases need.
	 * With CAP_SYS_CHROOT it visits the mount namespaces of other processes, and so leaves a
	 * chroot for good. But a perf with either set on its file does not start without it.
	 */
	perf->drop_capabilities = true;
	child = ask_version(perf, NULL, NULL);
	if (!child || (child->end == CHILD_EXITED && child->status)) {
		g_clear_pointer(&child, child_free);
		perf->drop_capabilities = false;
		child = ask_version(perf, NULL, error);
	}
	if (!child)
		return NULL;
	read_version(perf, child);
	return g_steal_pointer(&perf);
}

struct perf *perf_open_in(struct vm *vm, const struct perf *like, GError **error)
{
	g_autoptr(Perf) perf = g_new(struct perf, 1);
	g_autoptr(Child) child = NULL;

	*perf = (struct perf){ .path = g_strdup(vm->perf),
			       .seconds = like->seconds,
			       .cancel_fd = like->cancel_fd,
			       .vm = vm };
	child = ask_version(perf, NULL, error);
	if (!child)
		return NULL;
	if (child->end == CHILD_EXITED && child->status &&
	    !strstr(child->out->str, "perf version ")) {
		g_autofree char *words = perf_last_words(child);

		set_error(error, "%s: does not run in an %s guest: %s", perf->path,
			  arch_name(vm->arch), words);
		return NULL;
	}
	read_version(perf, child);
	/* It may have been told, with --perf-version. */
	if (g_str_equal(perf->path, like->path))
		perf->version = like->version;
	return g_steal_pointer(&perf);
}

void perf_free(struct perf *perf)
{
	g_free(perf->path);
	g_free(perf->version_text);
	g_free(perf->build_options);
	g_strfreev(perf->wrapper);
	g_free(perf);
}

bool perf_lacks(const struct perf *perf, const char *feature)
{
	g_autofree char *line = g_strdup_printf(" %s: [ OFF ]", feature);

	return strstr(perf->build_options, line);
}

bool perf_lacks_opencsd(const struct perf *perf)
{
	g_autoptr(Child) child = NULL;

	if (!strstr(perf->build_options, ": [ on") || strstr(perf->build_options, OPENCSD))
		return perf_lacks(perf, OPENCSD);
	/* Unlike a look at the file, this sees through a wrapper script. */
	child = ask_version(perf, "LD_DEBUG=files", NULL);
	return child && !strstr(child->err->str, OPENCSD);
}
