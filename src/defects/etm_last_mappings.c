// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

/* Only where no file takes the code's place is it plain what the decoder makes of the trace. */
static bool applies(const struct sampler *sampler)
{
	return sampler->space && sampler->space->replaced;
}

static void edit_item(struct edit *edit)
{
	if (edit->item.kind == ITEM_RANGE)
		edit->dropped = edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_last_mappings, .name = "etm-last-mappings", .area = AREA_CORESIGHT,
	.summary =
		"All CoreSight trace is decoded with the mappings from the end of the recording.",
	.trigger =
		"A process maps something where its code has run: a library after a `dlclose()`, or an exec from one program that is no PIE to another",
	.wrong =
		"The earlier trace is followed through the later file, so its branches are made up. No error tells of that. If it is anonymous memory, they are missing, with a warning of a missing DSO.",
	.right =
		"Trace with timestamps is decoded with the code that was mapped when it ran, as Intel PT is.",
	.reason =
		"The timestamps are on the kernel's clock, and put the trace before the MMAP2 record that replaces its code.",
	.cause = "cs_etm__process_event()",
	.fix = "In `util/cs-etm.c`, `cs_etm__process_event()` decodes nothing while the records go by, and leaves all timed trace to `cs_etm__flush_events()`. Before each MMAP2, COMM or FORK record, decode the queues up to its time, as `intel_pt_process_event()` does. That alone mends this case and breaks an exec, since each queue reads one block ahead: that block must wait for the records before it too.",
	.seen_in = "6.1, 6.12, 7.3", .example = "programs.sim-etm.replaced-code",
	.applies = applies, .edit_item = edit_item);
