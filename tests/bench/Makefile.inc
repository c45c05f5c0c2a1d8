# SPDX-License-Identifier: GPL-2.0-only
#
# `make bench` keeps its files, about 250 MB, in build/bench. BENCH_SCALE is synth's --scale.

BENCH_SCALE := 110000
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
SCRIPTS += tests/bench/run

.PHONY: bench

bench: all $(BENCH_PROGRAMS)
	@mkdir -p $(BUILD)/bench
	tests/bench/run $(BUILD) "$(or $(PERF),perf)" $(BENCH_SCALE)

$(BENCH_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/%.o $(BUILD)/tests/library.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBS)

test-programs: $(BENCH_PROGRAMS)
