// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>

#include "src/vpmu/mock.h"

/* What a unit writes while perf copies a snapshot, unless perf has stopped it. */
#define STRAY_BYTES 64

/* In snapshot mode the driver overwrites, and its head tells only the place in the buffer. */
static void write_tape(const struct event *event, uint64_t size)
{
	static uint64_t written;
	const struct ring *ring = event->ring;
	struct perf_event_mmap_page *page = ring->shadow;

	for (; event->enabled && size &&
	       (ring->snapshot || written - page->aux_tail < page->aux_size);
	     size--, written++)
		ring->aux[written % page->aux_size] = vpmu_tape_byte(written);
	page->aux_head = ring->snapshot ? written % page->aux_size : written;
}

bool tape_play(void)
{
	static unsigned int next;
	struct event *last = NULL;

	for (int fd = 0; fd < events_end; fd++)
		if (events[fd] && events[fd]->open && events[fd]->is_trace && events[fd]->ring &&
		    events[fd]->ring->aux)
			last = events[fd];
	if (!last || !plan.bursts[next])
		return false;
	write_tape(last, plan.bursts[next++]);
	if (last->ring->snapshot) {
		raise(SIGUSR2);
		write_tape(last, STRAY_BYTES);
	} else {
		/* So does the kernel when the buffer is full. perf must enable the event again. */
		last->enabled = false;
	}
	return true;
}
