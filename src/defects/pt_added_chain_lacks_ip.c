// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	pt_added_chain_lacks_ip, .name = "pt-added-chain-lacks-ip", .area = AREA_PT,
	.summary =
		"Unless the kernel is traced, a call chain added by G lacks the sample's own address.",
	.trigger = "`G`, with only user space traced",
	.wrong =
		"The call chain starts at the caller, so the sampled function is missing. With the kernel traced, it is there.",
	.right = "The call chain starts at the sample's own address, and the callers follow.",
	.reason =
		"perf-intel-pt(1) says that `G` works much like `g`, whose chains start at the sampled address. So do those of `G` when the kernel is traced.",
	.cause = "thread_stack__sample_late()",
	.fix = "In `util/thread-stack.c`, `thread_stack__sample_late()` counts on an interrupt's entry in the stack to supply the sampled address. If the sample is in user space and the first loop has skipped no kernel entry, start the chain with the user context marker and the sample's address. Then append the stack's entries as before, without a second marker.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "stacks.sim-pt.added-user-usual");
