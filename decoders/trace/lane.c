// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/lane.h"

void lane_free(struct lane *lane)
{
	lane->clear(lane);
	g_clear_error(&lane->error);
	g_free(lane->queue);
	g_free(lane);
}

char *lane_name(const struct lane *lane)
{
	return lane->cpu == NO_CPU ? g_strdup_printf("thread %d", (int)lane->owner) :
				     g_strdup_printf("CPU %u", lane->cpu);
}

static uint64_t time_of_records(const struct lane *lane)
{
	return lane->setting->timed ? lane->time : END_OF_TIME;
}

void lane_enter(struct lane *lane, uint32_t tid)
{
	const struct sideband *sideband = lane->setting->sideband;

	lane->tid = tid;
	lane->pid = sideband_pid(sideband, tid);
	lane->until = END_OF_TIME;
	lane->code = (struct code){ 0 };
	sideband_next_mapping(sideband, lane->pid, time_of_records(lane), &lane->until);
}

bool lane_find_code(struct lane *lane, uint64_t ip)
{
	const struct binary *binary;
	struct region region;
	const uint8_t *bytes;
	size_t size = 0;

	if (!sideband_region(lane->setting->sideband, lane->pid, time_of_records(lane), ip,
			     &region)) {
		lane->lack = lane->pid == NO_TASK ?
				     "no code: the file does not say which process ran" :
				     "no code: the file has no mapping there";
		return false;
	}
	binary = binaries_find(lane->setting->binaries, &region);
	bytes = binary->bytes ? g_bytes_get_data(binary->bytes, &size) : NULL;
	if (region.offset >= size || ip - region.start >= size - region.offset) {
		lane->lack = binary->lack;
		return false;
	}
	lane->code = (struct code){ region.start, MIN(region.size, size - region.offset),
				    bytes + region.offset, binary->path, region.offset };
	return true;
}
