// SPDX-License-Identifier: GPL-2.0-only
/* The functions of libc that the mock stands in for. */
#include "src/vpmu/mock.h"

#include <err.h>
#include <errno.h>
#include <linux/capability.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534
#define SYSCALL_ARGUMENTS 6
#define CPUID_FORMAT "%s,%u,%u,%u$"
#define INTEL "GenuineIntel"

/* Beside a tape the kernel has next to nothing to say, and a small ring locks little memory. */
#define TAPE_RING_PAGES (1 + 4)

struct event *events[MAX_EVENTS];
int events_end;
struct vpmu_plan plan;
const char *plan_folder;

static bool armed;
static sigset_t usual_mask;

static struct event *event_at(long fd)
{
	return fd >= 0 && fd < events_end && events[fd] && events[fd]->open ? events[fd] : NULL;
}

static bool read_plan(void)
{
	const char *folder = getenv(VPMU_VARIABLE);
	char path[PATH_MAX];
	FILE *file;

	if (plan_folder || !folder)
		return plan_folder;
	snprintf(path, sizeof(path), "%s/" VPMU_PLAN_FILE, folder);
	file = fopen(path, "re");
	if (!file || fread(&plan, sizeof(plan), 1, file) != 1)
		err(MOCK_FAILED, "%s", path);
	fclose(file);
	plan_folder = folder;
	return true;
}

/*
 * perf leaves its loop as soon as it learns that the workload has ended. If it learns that only
 * inside poll(), the last records are always copied before it reads for the last time.
 */
static void arm(void)
{
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGCHLD);
	sigaddset(&held, SIGINT);
	sigprocmask(SIG_BLOCK, &held, &usual_mask);
	armed = true;
}

static void remember(long fd, const struct event *event)
{
	if (fd >= MAX_EVENTS || !(events[fd] = events[fd] ?: malloc(sizeof(*event))))
		errx(MOCK_FAILED, "perfvet's mock has no room for descriptor %ld", fd);
	*events[fd] = *event;
	events_end = fd < events_end ? events_end : (int)fd + 1;
	kernel_ioctl((int)fd, PERF_EVENT_IOC_ID, (unsigned long)&events[fd]->id);
}

/* perf's attr may be longer than ours, so it is changed in place and put back. */
static long open_event(struct perf_event_attr *attr, int pid, int cpu, int group,
		       unsigned long flags)
{
	struct event event = { .open = true,
			       .is_trace = attr->type == plan.pmu_type,
			       .attr = *attr,
			       .pid = pid,
			       .cpu = cpu };
	long fd;

	event.enabled = !attr->disabled || attr->enable_on_exec;
	if (event.is_trace || (armed && attr->type == PERF_TYPE_HARDWARE)) {
		attr->type = PERF_TYPE_SOFTWARE;
		attr->config = event.is_trace ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_CPU_CLOCK;
	}
	/* The kernel, too, samples trace only for the group of a trace event. */
	if (attr->aux_sample_size && event_at(group) && event_at(group)->is_trace) {
		attr->aux_sample_size = 0;
		attr->sample_type &= ~(uint64_t)PERF_SAMPLE_AUX;
	}
	/* Few machines have branch stacks. The event must then give no sample. */
	if (plan.plays_tape)
		attr->sample_type &= ~(uint64_t)PERF_SAMPLE_BRANCH_STACK;
	fd = kernel_open(attr, pid, cpu, group, flags);
	attr->aux_sample_size = event.attr.aux_sample_size;
	attr->sample_type = event.attr.sample_type;
	attr->type = event.attr.type;
	attr->config = event.attr.config;
	if (fd >= 0 && event.is_trace && !armed)
		arm();
	if (fd >= 0)
		remember(fd, &event);
	return fd;
}

long syscall(long number, ...)
{
	long a[SYSCALL_ARGUMENTS];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
		a[i] = va_arg(list, long);
	va_end(list);
	if (number == SYS_perf_event_open && getenv(VPMU_PROBE_VARIABLE))
		fputs(VPMU_PROBE_VARIABLE "\n", stderr);
	if (number == SYS_perf_event_open && read_plan())
		return open_event((void *)a[0], (int)a[1], (int)a[2], (int)a[3],
				  (unsigned long)a[4]);
	if (number == SYS_capget && a[1] && read_plan() && plan.unprivileged) {
		memset((void *)a[1], 0, sizeof(struct __user_cap_data_struct));
		return 0;
	}
	return NEXT(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

/* Before 6.12, perf asks through libcap, or goes by the user if it was built without. */
int capget(cap_user_header_t header, cap_user_data_t data);
int capget(cap_user_header_t header, cap_user_data_t data)
{
	return (int)syscall(SYS_capget, header, data);
}

uid_t geteuid(void)
{
	return read_plan() && plan.unprivileged ? NOBODY : NEXT(geteuid)();
}

/* Every ring gets a shadow, since perf takes the clock from the first, whoever's that is. */
void *mmap64(void *at, size_t size, int protection, int flags, int fd, off64_t offset)
{
	struct event *event = armed ? event_at(fd) : NULL;
	size_t real_size =
		event && plan.plays_tape ? TAPE_RING_PAGES * (size_t)getpagesize() : size;
	void *real = NULL, *plain;

	if (!event || !offset)
		real = NEXT(mmap64)(at, real_size, protection, flags, fd, offset);
	if (!event || real == MAP_FAILED)
		return real;
	plain = NEXT(mmap64)(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			     0);
	if (plain == MAP_FAILED)
		return plain;
	if (offset) {
		event->ring->aux = plain;
		event->ring->snapshot = !(protection & PROT_WRITE);
		log_line("buffer %zu", size);
	} else {
		event->own = (struct ring){
			.real = real, .shadow = plain, .size = size, .real_size = real_size
		};
		event->ring = &event->own;
		ring_start_shadow(event->ring);
		log_line("ring %zu", size - (size_t)getpagesize());
	}
	return plain;
}

/* Some releases build libperf without 64-bit offsets, so it calls this one. */
void *mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset)
{
	return mmap64(at, size, protection, flags, fd, offset);
}

int munmap(void *at, size_t size)
{
	for (int fd = 0; armed && at && fd < events_end; fd++) {
		struct ring *ring = events[fd] ? &events[fd]->own : NULL;

		if (ring && at == ring->aux)
			ring->aux = NULL;
		if (ring && at == ring->shadow) {
			NEXT(munmap)(ring->real, ring->real_size);
			ring->shadow = NULL;
		}
	}
	return NEXT(munmap)(at, size);
}

static void pump(void)
{
	for (int fd = 0; fd < events_end; fd++)
		if (event_at(fd) && events[fd]->own.shadow)
			ring_pump(&events[fd]->own);
}

int ioctl(int fd, unsigned long request, ...)
{
	struct event *event = event_at(fd);
	unsigned long argument;
	va_list list;

	va_start(list, request);
	argument = va_arg(list, unsigned long);
	va_end(list);
	if (event && request == PERF_EVENT_IOC_SET_OUTPUT && event_at((int)argument))
		event->ring = event_at((int)argument)->ring;
	if (event && event->is_trace && request == PERF_EVENT_IOC_SET_FILTER) {
		log_line("filter %s", (const char *)argument);
		return 0;
	}
	if (event && event->is_trace &&
	    (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)) {
		pump();
		event->enabled = request == PERF_EVENT_IOC_ENABLE;
	}
	return kernel_ioctl(fd, request, argument);
}

int poll(struct pollfd *fds, nfds_t count, int timeout)
{
	struct timespec limit = { timeout / 1000, timeout % 1000 * 1000000L };
	int ready, failure;

	if (!armed)
		return NEXT(poll)(fds, count, timeout);
	if (tape_play()) {
		for (nfds_t i = 0; i < count; i++)
			fds[i].revents = 0;
		return 1;
	}
	ready = ppoll(fds, count, timeout < 0 ? NULL : &limit, &usual_mask);
	failure = errno;
	pump();
	errno = failure;
	return ready;
}

int close(int fd)
{
	if (event_at(fd))
		events[fd]->open = false;
	return NEXT(close)(fd);
}

/* perf sets up Intel PT only on an Intel CPU, and tells by the text that it makes of CPUID. */
static int pass_for_intel(char *text, size_t size, const char *format, int length)
{
	if (size > strlen(INTEL) && !strcmp(format, CPUID_FORMAT) && getenv(VPMU_VARIABLE))
		memcpy(text, INTEL,
		       sizeof(INTEL) - 1); /* NOLINT(bugprone-not-null-terminated-result) */
	return length;
}

int vsnprintf(char *text, size_t size, const char *format, va_list list)
{
	return pass_for_intel(text, size, format, NEXT(vsnprintf)(text, size, format, list));
}

int __vsnprintf_chk(char *text, size_t size, int flag, size_t capacity, const char *format,
		    va_list list);
int __vsnprintf_chk(char *text, size_t size, int flag, size_t capacity, const char *format,
		    va_list list)
{
	return pass_for_intel(text, size, format,
			      NEXT(__vsnprintf_chk)(text, size, flag, capacity, format, list));
}
