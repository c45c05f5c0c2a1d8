// SPDX-License-Identifier: GPL-2.0-only
/* The reader of results.json, and its writer on whatever was read. */
#include "reports/results_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Results) results = results_file_read(fuzz_file(bytes, size), &error);
	g_autofree char *text = results ? results_file_render(results) : NULL;

	g_assert_true(!text == !!error);
	return 0;
}
