# SPDX-License-Identifier: GPL-2.0-only
#
# perfvet's own use of memory. Neither target looks into perf, or into the code that runs there.
#
#   make test-valgrind    the default suite and each command, under Valgrind's memcheck
#   make test-sanitized   the same and all tests, with AddressSanitizer and UBSan

VALGRIND := "$(CURDIR)/tests/memory/memcheck"
SCRIPTS += tests/memory/memcheck tests/memory/tour

# Valgrind runs one thread at a time, so the suite goes in shards.
VALGRIND_SHARDS := $(addprefix valgrind-shard-,1 2 3 4 5 6 7 8)

.PHONY: test-valgrind valgrind-tour $(VALGRIND_SHARDS) test-sanitized tour own-suite

test-valgrind:
	$(MAKE) $(IN_PARALLEL) valgrind-tour $(VALGRIND_SHARDS)

$(VALGRIND_SHARDS): valgrind-shard-%: all
	$(VALGRIND) $(BUILD)/perfvet run --shard $*/$(words $(VALGRIND_SHARDS)) --timeout 120 --out $(BUILD)/$@

valgrind-tour: all
	tests/memory/tour $(VALGRIND) $(BUILD)/perfvet

# SANITIZED_RUNS=run-tests/e2e/kit runs one test program. SANITIZED_E2E=kit leaves out the other
# end-to-end tests.
SANITIZED_E2E := %
SANITIZED_RUNS = own-suite tour $(filter $(addprefix run-tests/,unit/% property/% $(addprefix e2e/,$(SANITIZED_E2E))),$(TEST_RUNS))

# For G_SLICE, see tests/memory/memcheck.
test-sanitized:
	G_SLICE=always-malloc $(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/sanitized SANITIZED=yes \
		CFLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer" \
		$(SANITIZED_RUNS)

SANITIZERS_WRAP := -Wl,--wrap=g_intern_string,--wrap=g_intern_static_string
ifdef SANITIZED
SANITIZERS := $(BUILD)/objects/tests/memory/sanitizers.o
override LDFLAGS += $(SANITIZERS) $(SANITIZERS_WRAP)
$(BUILD)/perfvet $(TESTS:%=$(BUILD)/%): | $(SANITIZERS)
endif

own-suite: all
	$(BUILD)/perfvet run --out $(BUILD)/$@

tour: all
	tests/memory/tour $(BUILD)/perfvet
