# SPDX-License-Identifier: GPL-2.0-only
#
# `make bench` is `make bench-suite` and then `make bench-files`. The latter keeps about 250 MB in
# build/bench, and BENCH_SCALE is its --scale for synth.

BENCH_SCALE := 110000
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
SCRIPTS += tests/bench/suite tests/bench/files

.PHONY: bench bench-suite bench-files

bench:
	$(MAKE) --no-print-directory bench-suite
	$(MAKE) --no-print-directory bench-files

bench-suite bench-files: bench-%: all $(BENCH_PROGRAMS)
	@mkdir -p $(BUILD)/bench
	tests/bench/$* $(BUILD) "$(or $(PERF),perf)" $(BENCH_SCALE)

$(BENCH_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/%.o $(BUILD)/tests/library.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBS)

test-programs: $(BENCH_PROGRAMS)
