// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	swapped_register_mask, .name = "swapped-register-mask", .area = AREA_RECORDING,
	.summary =
		"In a file of the other byte order, the registers at the interrupt have wrong names.",
	.trigger = "`record --intr-regs`, read on a machine of the other byte order",
	.wrong =
		"The values are right, and their names are not: `sample_regs_intr` is not swapped.",
	.right = "The registers have the same names as on the machine that recorded.",
	.reason =
		"perf's `perf.data-file-format.txt` says that all fields are in the byte order of the machine that wrote the file. perf swaps `sample_regs_user`, which is the same kind of mask.",
	.cause = "perf_event__attr_swap()",
	.fix = "In `util/session.c`, `perf_event__attr_swap()` swaps the attribute's fields one by one. Add `sample_regs_intr` to them, as a 64-bit field.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "samples.sim-samples.byte-order-text");
