# SPDX-License-Identifier: GPL-2.0-only
#
#   make deps       install the Debian packages that all the rest needs
#   make            build build/perfvet
#   make run        run the suite on the perf in PATH; ARGS="..." adds options
#   make test       run perfvet's own tests
#   make lint       clang-format, clang-tidy, shellcheck, and warnings as errors
#   make docs       write the tables of docs/defects.md anew, from src/defects
#   make coverage   an lcov report of the tests, in build/coverage/html
#   make bench      time the suite, guests, and decode, check and inspect; PERF=path names one
#   make soak       as root: run the suite SOAK_RUNS times under stress-ng, and compare the verdicts
#   make fuzz       fuzz our own parsers with clang, each for FUZZ_SECONDS
#   make arm64-perf unpack Debian's arm64 perf, for the vpmu-etm cases
#   make guests     the same, and Debian's kernels for --kernel; SUITE=trixie names a release
#   make qemu-user  unpack a qemu-user that takes plugins, for synth on Debian 13 or later
#   make install    copy it to PREFIX (/usr/local), under DESTDIR; `make uninstall` removes it
#   make deb        a Debian package, in build/deb
#   make perf-coverage PERF=path
#                   an lcov report of a perf that was built for it, in build/perf-coverage/html
#   make clean
#
# LIBIPT=no builds without libipt, as happens anyway where the compiler cannot find it.

PACKAGES := build-essential pkg-config libglib2.0-dev libyaml-dev libjansson-dev \
	libzstd-dev libelf-dev libarchive-dev libfdt-dev libopencsd-dev libunicorn-dev \
	libcapstone-dev qemu-user libc6-dbg elfutils libcmocka-dev valgrind lcov perl busybox debhelper git \
	hyperfine time jq stress-ng strace qemu-system-x86 qemu-system-arm

# Debian has libipt only for x86. Without it, no case needs a compiler for the other architecture.
ifeq ($(shell uname -m),x86_64)
PACKAGES += libipt-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross
endif

# The first that apt knows. Ubuntu has had a package for each kernel.
PERF_PACKAGES := linux-perf linux-tools-$(shell uname -r) linux-tools-generic

.PHONY: all deps run test lint coverage arm64-perf guests clean

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# What is installed decides what is built and how, so other goals go to a make that starts afterwards.
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))

deps:
	$(AS_ROOT) apt-get update -q
	$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $(PACKAGES) \
		$$(for name in $(PERF_PACKAGES); do apt-cache pkgnames $$name | grep -Fx $$name && break; done)
	$(if $(filter all run,$(OTHER_GOALS)),$(MAKE) --silent -j$(shell nproc))
	$(if $(OTHER_GOALS),$(MAKE) --no-print-directory $(OTHER_GOALS))

$(OTHER_GOALS): deps
	@:

else

VERSION := $(shell awk -F '[()]' '{ print $$2; exit }' debian/changelog)
BUILD := build
LIBRARIES := glib-2.0 yaml-0.1 jansson libzstd libelf libarchive unicorn capstone

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers
LANGUAGE := -std=gnu11 -D_GNU_SOURCE '-DPERFVET_VERSION="$(VERSION)"' $(WARNINGS) "-ffile-prefix-map=$(CURDIR)=."
INCLUDES := -I. $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(LIBRARIES)))
LIBS = $(shell pkg-config --libs $(LIBRARIES)) $(LIBS_IPT) -lopencsd_c_api -lopencsd -lfdt -lm

# The header alone would mislead: a cross compiler sees this machine's own.
LIBIPT := $(shell echo 'int main(void) { return 0; }' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -include intel-pt.h -xc - -lipt -o /dev/null 2>/dev/null && echo yes || echo no)

ifeq ($(LIBIPT),yes)
LIBS_IPT := -lipt
LEFT_OUT := %/no_libipt.c
else ifeq ($(LIBIPT),no)
LEFT_OUT := decoders/pt/libipt_%.c src/sim/pt_%.c
else
$(error LIBIPT is yes or no)
endif

SOURCES := $(filter-out $(LEFT_OUT) decoders/output/dlfilter.c src/vpmu/% src/plugin/% src/guest/%, \
	$(wildcard src/*/*.c decoders/*/*.c reports/*.c harness/*.c harness/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)
LIBRARY_OBJECTS := $(filter-out %/main.o,$(OBJECTS))

include workloads/Makefile.inc

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

# The program finds all of this beside itself, wherever the folder is.
all: $(BUILD)/perfvet $(BUILD)/dlfilter.so $(BUILD)/golden workloads $(BUILD)/vpmu/broker

run: all
	$(BUILD)/perfvet run $(ARGS)

clean:
	rm -rf $(BUILD)

$(BUILD)/perfvet: $(OBJECTS) $(BUILD)/objects/libipt.$(LIBIPT)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(LIBS)

# So that the program is linked anew when libipt comes or goes.
$(BUILD)/objects/libipt.$(LIBIPT):
	@mkdir -p $(@D) && rm -f $(basename $@).* && touch $@

$(BUILD)/objects/%.o: %.c Makefile debian/changelog
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/reports/html.o: reports/html.css
$(BUILD)/objects/harness/reproducer/reproducer.o: harness/reproducer/reproduce.sh

$(BUILD)/golden:
	@mkdir -p $(@D)
	ln -sfnr golden $@

# These run inside perf or around it, so they take no CFLAGS, which may ask for coverage or a sanitizer.
PLAIN = $(LANGUAGE) $(CPPFLAGS) -O2 -g -Wl,-z,now

$(BUILD)/dlfilter.so: decoders/output/dlfilter.c decoders/output/raw_sample.h
	@mkdir -p $(@D)
	$(CC) $(PLAIN) -shared -fPIC -o $@ $<

$(BUILD)/vpmu/broker: src/vpmu/broker.c $(wildcard src/vpmu/*.h)
	@mkdir -p $(@D)
	$(CC) $(PLAIN) -I. -o $@ $<

arm64-perf: all
	src/vpmu/fetch-arm64-perf $(BUILD)/arm64-perf

guests: all
	src/plugin/fetch-guests $(BUILD)

include src/plugin/Makefile.inc
include tests/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/bench/Makefile.inc
include tests/bench/synth.inc
include tests/soak/Makefile.inc
include packaging/Makefile.inc
-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)

endif
