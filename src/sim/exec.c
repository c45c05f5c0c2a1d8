// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/tracee.h"

struct exec {
	struct tracee tracee;
	struct tracee *first, *second;
	uint64_t bias;
};

static bool advance(struct tracee *tracee, uint64_t *ip, GError **error)
{
	struct exec *exec = (struct exec *)tracee;

	if (!exec->first->advance(exec->first, ip, error))
		return false;
	if (*ip)
		return true;
	if (!exec->second->advance(exec->second, ip, error))
		return false;
	*ip += *ip ? exec->bias : 0;
	return true;
}

static void exec_free(struct tracee *tracee)
{
	struct exec *exec = (struct exec *)tracee;

	tracee_free(exec->first);
	tracee_free(exec->second);
	g_free(exec);
}

struct tracee *exec_tracee_new(struct tracee *first, struct tracee *second, uint64_t bias)
{
	struct exec *exec = g_new(struct exec, 1);

	*exec = (struct exec){ { advance, exec_free }, first, second, bias };
	return &exec->tracee;
}
