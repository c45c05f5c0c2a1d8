/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

/*
 * A trace PMU that is not there, preloaded into `perf record`. Uses libc alone.
 *
 * The kernel opens a dummy event in place of the trace event, and so supplies ids, permissions,
 * inheritance and all side-band. perf reads shadow rings, into which the mock copies the kernel's
 * records and adds its own. Until a process opens the trace PMU, the mock changes nothing in it.
 */

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>

#include "src/vpmu/plan.h"

#pragma GCC visibility push(hidden)

#define MOCK_FAILED 99

/* The function that we stand in for. */
#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

struct ring {
	struct perf_event_mmap_page *real, *shadow;
	size_t size, real_size;
	uint8_t *aux;
	bool snapshot;
};

struct event {
	bool open, is_trace, enabled, started;
	struct perf_event_attr attr; /* as perf asked for it */
	int pid, cpu;
	uint64_t id;
	uint64_t hits;		/* of a multiplexed counter */
	struct ring own, *ring; /* where its records go */
};

/* By descriptor. */
#define MAX_EVENTS 65536
extern struct event *events[MAX_EVENTS];
extern int events_end;

extern struct vpmu_plan plan;
extern const char *plan_folder;

/* kernel.c: the two system calls that qemu-user does not pass on. They set errno. */
long kernel_open(struct perf_event_attr *attr, int pid, int cpu, int group, unsigned long flags);
int kernel_ioctl(int fd, unsigned long request, unsigned long argument);
bool kernel_is_brokered(void);

/* ring.c */
void ring_start_shadow(struct ring *ring);
uint64_t ring_tsc(uint64_t time);

/* Copies what the kernel has written to the shadow, with the mock's records among it. */
void ring_pump(struct ring *ring);

/* Adds a record that ends in the sample id which @event asks for. */
void ring_add(const struct event *event, uint32_t type, uint16_t misc, const void *body,
	      size_t size, uint32_t pid, uint64_t time);

/* proc.c: appends a line to VPMU_LOG_FILE. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* tape.c: plays the next burst, if there is one. */
bool tape_play(void);

/* replay.c: sees each record first, and may change it. Returns whether perf is to get it. */
bool replay_record(struct ring *ring, struct perf_event_header *record);

#pragma GCC visibility pop
