// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	etm_low_modules_lost, .name = "etm-low-modules-lost", .area = AREA_CORESIGHT,
	.summary = "The code of modules that lie below the kernel's own text is not decoded.",
	.trigger = "`record --kcore` on arm64, which loads modules below `_stext`",
	.wrong =
		"Their code gives no samples, silently, although kcore has it. No case shows it, but `check` does on such a recording.",
	.right = "A module's code is decoded like the rest of the kernel.",
	.reason =
		"The file maps the module into the kernel, and OpenCSD decodes its code from the same kcore.",
	.cause = "cs_etm__cpu_mode(), machine__get_kernel_start()",
	.fix = "In `util/machine.c`, `machine__get_kernel_start()` takes every address below the kernel's own map for a user's, except on x86-64. Make the same exception for arm64.",
	.seen_in = "6.1, 6.12, 7.3");
