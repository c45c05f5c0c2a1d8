/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/defect.h"
#include "src/model/itrace.h"
#include "src/model/nesting.h"

/* One thread's open calls and latest branches, which --itrace=g and l put on its samples. */
struct stacks {
	struct nesting calls;
	GArray *branches;
	unsigned int queue;    /* that its latest branch came from, counted from 1 */
	unsigned int trace_nr; /* see struct pt_state and struct etm_queue */
	bool has_branched;     /* with both ends traced */
};

/* As nesting_follow(), and takes @branch for the latest one. */
void stacks_follow(struct stacks *stacks, struct event *branch, unsigned int size);

/* Gives @sample, which perf makes up, the call chain and the branch stack that g and l ask for. */
void stacks_attach(const struct stacks *stacks, const struct itrace *itrace, struct event *sample);

/*
 * The same for G and L, and another event's @sample of user code. They leave out the interrupt that
 * took it.
 */
void stacks_attach_to_other_event(const struct stacks *stacks, const struct itrace *itrace,
				  struct quirks *quirks, struct event *sample);

void stacks_forget_branches(struct stacks *stacks);

/* Forgets everything and frees its memory. A zeroed struct is empty too. */
void stacks_clear(struct stacks *stacks);
