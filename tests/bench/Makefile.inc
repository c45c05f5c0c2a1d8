# SPDX-License-Identifier: GPL-2.0-only
#
# `make bench` is `make bench-suite`, `make bench-files` and `make bench-kernels`. The second keeps
# its traces in build/bench, and times each command RUNS times. The third times KERNELS.

KERNELS := $(wildcard $(BUILD)/guests/*/vmlinuz)
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
SCRIPTS += tests/bench/suite tests/bench/files tests/bench/kernels

.PHONY: bench bench-suite bench-files bench-kernels

bench:
	$(MAKE) --no-print-directory bench-suite
	$(MAKE) --no-print-directory bench-files
	$(MAKE) --no-print-directory bench-kernels

bench-suite bench-files: bench-%: all $(BENCH_PROGRAMS)
	@mkdir -p $(BUILD)/bench
	tests/bench/$* $(BUILD) "$(or $(PERF),perf)"

bench-kernels: all $(BENCH_PROGRAMS)
	tests/bench/kernels $(BUILD) "$(or $(PERF),perf)" $(KERNELS)

$(BENCH_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/%.o $(BUILD)/tests/library.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBS)

test-programs: $(BENCH_PROGRAMS)
