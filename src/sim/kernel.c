// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/kernel.h"

#include "src/base/error.h"

static const char *const entries[WAY_COUNT] = {
	[WAY_SYSCALL] = "entry_SYSCALL_64",
	[WAY_SYSCALL_SWITCHING] = "entry_SYSCALL_slow",
	[WAY_TRAP] = "asm_int80_emulation",
	[WAY_INTERRUPT] = "asm_common_interrupt",
	[WAY_PREEMPTION] = "asm_sysvec_reschedule_ipi",
	[WAY_IDLE] = "do_idle",
};

static const char *const marks[MARK_END] = {
	[MARK_WAKE] = "idle_exit",
	[MARK_SAMPLE] = "perf_event_overflow",
	[MARK_SWITCH_OUT] = "perf_event_switch_out",
	[MARK_SWITCH_TO] = "__switch_to",
	[MARK_SWITCH_IN] = "__perf_event_task_sched_in",
};

static bool run_once(const struct space *space, struct tracee *tracee, GArray *insns,
		     GError **error)
{
	struct classifier *classifier = tracee ? classifier_new(space, error) : NULL;
	uint64_t ip = 0;
	bool ok = classifier && tracee->advance(tracee, &ip, error);

	while (ok && ip) {
		struct insn insn;

		ok = classify(classifier, ip + KERNEL_BIAS, &insn, error) &&
		     tracee->advance(tracee, &ip, error);
		insn.next = ip + KERNEL_BIAS;
		g_array_append_val(insns, insn);
	}
	g_clear_pointer(&classifier, classifier_free);
	g_clear_pointer(&tracee, tracee_free);
	return ok;
}

static const struct insn *find(const struct insn *insn, const struct insn *end,
			       const struct space *space, const char *function)
{
	uint64_t ip = space_function(space, function).start;

	while (insn < end && insn->ip != ip)
		insn++;
	return insn;
}

static bool find_way(struct kernel *kernel, const struct space *space, enum kernel_way way)
{
	const struct insn *all = (const void *)kernel->insns->data, *end = all + kernel->insns->len;
	const struct insn *entry = find(all, end, space, entries[way]), *last = entry;

	while (last < end && last->kind != INSN_SYSRET && last->kind != INSN_IRET &&
	       last->next != entry->ip)
		last++;
	kernel->at[way][MARK_ENTRY] = entry;
	kernel->at[way][MARK_END] = last + 1;
	for (enum kernel_mark mark = MARK_WAKE; last < end && mark < MARK_END; mark++)
		kernel->at[way][mark] = find(entry, last, space, marks[mark]);
	return last < end;
}

struct kernel *kernel_new(struct space *space, struct image *image, struct tracee *tracee,
			  GError **error)
{
	g_autoptr(Kernel) kernel = g_new0(struct kernel, 1);

	kernel->insns = g_array_new(FALSE, FALSE, sizeof(struct insn));
	space_load(space, image, KERNEL_BIAS);
	if (!run_once(space, tracee, kernel->insns, error))
		return NULL;
	for (enum kernel_way way = 0; way < WAY_COUNT; way++) {
		if (!find_way(kernel, space, way)) {
			set_error(error, "%s: no way leads through %s", image->path, entries[way]);
			return NULL;
		}
	}
	return g_steal_pointer(&kernel);
}

void kernel_free(struct kernel *kernel)
{
	g_array_unref(kernel->insns);
	g_free(kernel);
}
