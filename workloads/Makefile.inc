/* SPDX-License-Identifier: GPL-2.0-only */
#
# Builds $(BUILD)/workloads/KIND/NAME, as harness/recording/workload.h describes. Workloads take no CFLAGS:
# coverage or a sanitizer would change what they do.

LIVE := $(patsubst %.c,$(BUILD)/%,$(filter-out %/account.c,$(wildcard workloads/live/*.c)))
WORKLOADS := $(LIVE)

define link_live
@mkdir -p $(@D)
$(1) $(LANGUAGE) -O1 -static -no-pie -pthread -o $@ $(filter %.c,$^)
endef

$(BUILD)/workloads/live/%: workloads/live/%.c workloads/live/account.c workloads/live/account.h
	$(call link_live,$(CC))

WORKLOADS += $(BUILD)/workloads/reproducer/rounds
$(BUILD)/workloads/reproducer/rounds: workloads/reproducer/rounds.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -O1 -fno-stack-protector -nostdlib -static -no-pie -Wl,--build-id,-e,begin -o $@ $<

# The loader and the tools of each architecture.
LOADER_x86_64 := ld-linux-x86-64.so.2
LOADER_arm64 := ld-linux-aarch64.so.1
CC_x86_64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc
QEMU_x86_64 ?= qemu-x86_64
QEMU_arm64 ?= qemu-aarch64
CC_PACKAGE_x86_64 := gcc-x86-64-linux-gnu
CC_PACKAGE_arm64 := gcc-aarch64-linux-gnu
LIBC_PACKAGE_x86_64 := libc6-dev-amd64-cross
LIBC_PACKAGE_arm64 := libc6-dev-arm64-cross

# CC serves the architecture that it compiles for, which in a cross build is not this machine's.
OWN_ARCH := $(patsubst aarch64,arm64,$(firstword $(subst -, ,$(shell $(CC) -dumpmachine))))
CC_$(OWN_ARCH) := $(CC)

program = $(shell command -v $(firstword $(1)))

# A cross compiler may come without one, and then serves only for assembly.
has_libc = $(or $(filter $(OWN_ARCH),$(1)),$(shell echo 'int main(void) { return 0; }' | \
	$(CC_$(1)) -include stdio.h -static -xc - -o /dev/null 2>/dev/null && echo yes))

# An assembly workload is NAME.S for any architecture, or NAME.ARCH.S for one.
assembled = $(foreach name,$(basename $(notdir $(wildcard workloads/trace/*.S))), \
	$(if $(filter-out .$(1),$(suffix $(name))),,$(basename $(name))))

# The run is captured once, here. So that it stays true, the program has its own copies of the
# loader and the C library, and finds them by relative paths. The symbol _init goes because it has
# no size, so that older perfs may or may not take the PLT after it for part of it.
DYNAMIC := $(LANGUAGE) -O0 -fcf-protection=none -fno-stack-protector -Wl,-z,lazy

native_constant = $(shell awk '$$2 == "$(1)" { print $$3 }' workloads/native/protocol.h)
NATIVE_TEXT := $(call native_constant,NATIVE_TEXT)
LIBRARY_OFFSET := $(call native_constant,LIBRARY_OFFSET)

# Code above 4 GiB must be position-independent. arm64's atomics would come from libgcc.
FREESTANDING := -O1 -ffreestanding -nostdlib -fpie -fno-stack-protector -U_FORTIFY_SOURCE
FREESTANDING_arm64 := -mno-outline-atomics

# Ordinary programs, which run under qemu-user. On arm64 they authenticate their returns.
PROGRAMS := compiler family handlers libraries libraries.1.so libraries.2.so threads
# The loader tries a library's own address first, so the second takes the place of the first.
VISITOR_TEXT := 0x20000000
PROGRAM_FLAGS_arm64 := -march=armv8.3-a -mbranch-protection=pac-ret+leaf

define note_missing
@mkdir -p $(@D) && rm -f $(basename $@) $(basename $@).run
@echo 'needs $(1), and run make again' >$@
endef

# Some perfs would read a library's code from its debug file, which has none.
UNLINK_DEBUG_FILE := --remove-section=.note.gnu.build-id --remove-section=.gnu_debuglink

define rules_for
FOLDER_$(1) := $(BUILD)/workloads/$(1)
NATIVE_$(1) := $(BUILD)/workloads/native-$(1)

ifeq ($$(call program,$$(CC_$(1))),)
LACK_$(1) := a compiler for $(1): install $$(CC_PACKAGE_$(1)) and $$(LIBC_PACKAGE_$(1))
WORKLOADS += $$(patsubst %,$$(FOLDER_$(1))/%.missing,$$(call assembled,$(1)) lazy) \
	$$(NATIVE_$(1))/relay.missing
else ifeq ($$(call has_libc,$(1)),)
LACK_$(1) := a C library for $(1): install $$(LIBC_PACKAGE_$(1))
WORKLOADS += $$(addprefix $$(FOLDER_$(1))/,$$(call assembled,$(1)) lazy.missing) \
	$$(NATIVE_$(1))/relay.missing
else
LACK_$(1) := $$(QEMU_$(1)): install qemu-user
WORKLOADS += $$(addprefix $$(FOLDER_$(1))/,$$(call assembled,$(1)) \
		lazy.$$(if $$(call program,$$(QEMU_$(1))),run,missing)) \
	$$(addprefix $(BUILD)/workloads/programs-$(1)/,$$(PROGRAMS)) \
	$$(addprefix $$(NATIVE_$(1))/,relay spin scenario library selftest stage record.sh) \
	$(BUILD)/vpmu/$(1)/perfvet-vpmu.so $(BUILD)/guest/$(1)/init
endif

$$(FOLDER_$(1))/%.missing:
	$$(call note_missing,$$(LACK_$(1)))
$$(NATIVE_$(1))/%.missing:
	$$(call note_missing,$$(LACK_$(1)))

# At an address of their own, so that no other program's trace can be taken for theirs. Above
# 4 GiB, Intel PT gives it in full after a PSB, which perf needs after an error in such a program.
$$(NATIVE_$(1))/%: workloads/native/%.S $$(wildcard workloads/trace/*.inc) workloads/native/protocol.h
	@mkdir -p $$(@D) && rm -f $$@.missing
	$$(CC_$(1)) -nostdlib -static -Wl,-Ttext-segment=$$(NATIVE_TEXT) -o $$@ $$<

$$(NATIVE_$(1))/scenario: $$(wildcard $$(addprefix workloads/,native/scenario* native/*.h */*.inc))
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) $$(FREESTANDING) $$(FREESTANDING_$(1)) -static -no-pie \
		-Wl,-Ttext-segment=$$(NATIVE_TEXT) -o $$@ $$(filter %.c %.S,$$^)

$$(NATIVE_$(1))/library: workloads/native/library.S $$(wildcard workloads/native/*.h workloads/*/*.inc)
	@mkdir -p $$(@D)
	$$(CC_$(1)) -nostdlib -shared -Wl,-z,separate-code,-z,max-page-size=$$(LIBRARY_OFFSET) -o $$@ $$<

$$(NATIVE_$(1))/stage: $$(wildcard workloads/stage/* workloads/native/*.h)
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) -O2 -static -s -o $$@ $$(filter %.c,$$^)

$$(NATIVE_$(1))/selftest: $$(wildcard workloads/selftest/* workloads/stage/*.h workloads/trace/*.inc)
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) -O1 -static -s -pthread -o $$@ $$(filter %.c %.S,$$^)

$(BUILD)/guest/$(1)/init: $$(wildcard src/guest/*.[ch])
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) -I. -O2 -static -s -o $$@ $$(filter %.c,$$^)

$$(NATIVE_$(1))/record.sh: workloads/native/record.sh
	install -D $$< $$@

# The mock replaces functions that _FORTIFY_SOURCE would define inline.
$(BUILD)/vpmu/$(1)/perfvet-vpmu.so: $$(wildcard src/vpmu/*.[ch]) workloads/native/protocol.h
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) -I. -O2 -U_FORTIFY_SOURCE -Wl,-z,now -shared -fPIC -o $$@ \
		$$(filter-out %/broker.c,$$(filter %.c,$$^))

$$(FOLDER_$(1))/%: workloads/trace/%.S $$(wildcard workloads/trace/*.inc)
	@mkdir -p $$(@D) && rm -f $$@.missing
	$$(CC_$(1)) -nostdlib -static -no-pie -o $$@ $$<

$$(FOLDER_$(1))/%: workloads/trace/%.$(1).S $$(wildcard workloads/trace/*.inc)
	@mkdir -p $$(@D) && rm -f $$@.missing
	$$(CC_$(1)) -nostdlib -static -no-pie -o $$@ $$<

$(BUILD)/workloads/programs-$(1)/%: workloads/programs/%.c
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) $$(PROGRAM_FLAGS_$(1)) -O1 -pthread -o $$@ $$<

$(BUILD)/workloads/programs-$(1)/libraries.%.so: workloads/programs/visitor.c
	@mkdir -p $$(@D)
	$$(CC_$(1)) $$(LANGUAGE) $$(PROGRAM_FLAGS_$(1)) -O1 -DEDITION=$$* -shared -fPIC \
		-Wl,-Ttext-segment=$$(VISITOR_TEXT) -o $$@ $$<

$$(FOLDER_$(1))/lazy.run: $$(wildcard workloads/dynamic/*)
	@mkdir -p $$(@D)/lazy.lib && rm -f $$(@D)/lazy.missing
	workloads/dynamic/copy-library "$$$$($$(CC_$(1)) -print-file-name=$$(LOADER_$(1)))" $$(@D)/lazy.lib
	cp "$$$$($$(CC_$(1)) -print-file-name=libc.so.6)" $$(@D)/lazy.lib
	$$(CC_$(1)) $$(DYNAMIC) -shared -fPIC -o $$(@D)/lazy.lib/libgreet.so workloads/dynamic/greet.c
	$$(CC_$(1)) $$(DYNAMIC) -o $$(@D)/lazy workloads/dynamic/lazy.c -L$$(@D)/lazy.lib -lgreet \
		-Wl,-rpath,lazy.lib -Wl,--dynamic-linker,lazy.lib/$$(LOADER_$(1))
	for file in lazy lazy.lib/libgreet.so; do \
		"$$$$($$(CC_$(1)) -print-prog-name=objcopy)" --strip-symbol=_init $$(@D)/$$$$file || exit; done
	for file in $$(LOADER_$(1)) libc.so.6; do "$$$$($$(CC_$(1)) -print-prog-name=objcopy)" \
		$$(UNLINK_DEBUG_FILE) $$(@D)/lazy.lib/$$$$file || exit; done
	cd $$(@D) && env -i QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 $$(call program,$$(QEMU_$(1))) \
		-d exec,nochain,page,strace -D lazy.run ./lazy
endef

$(foreach arch,x86_64 arm64,$(eval $(call rules_for,$(arch))))

# For arm64 guests.
ifneq ($(and $(filter-out arm64,$(OWN_ARCH)),$(filter $(BUILD)/guest/arm64/init,$(WORKLOADS))),)
WORKLOADS += $(subst workloads/live/,workloads/live-arm64/,$(LIVE))
endif

$(BUILD)/workloads/live-arm64/%: workloads/live/%.c workloads/live/account.c workloads/live/account.h
	$(call link_live,$(CC_arm64))

$(FOLDER_x86_64)/distant: workloads/trace/distant.x86_64.S $(wildcard workloads/trace/*.inc)
	@mkdir -p $(@D) && rm -f $@.missing
	$(CC_x86_64) -nostdlib -static -no-pie -Wl,--section-start=.library=0x7f0000000800 -o $@ $<

# Only Intel PT is simulated with 32-bit code and with a kernel.
$(FOLDER_x86_64)/%: workloads/trace/%.i386.S
	@mkdir -p $(@D) && rm -f $@.missing
	$(CC_x86_64) -m32 -nostdlib -static -no-pie -o $@ $<

$(BUILD)/workloads/kernel/vmlinux: workloads/kernel/vmlinux.S workloads/trace/words.inc
	@mkdir -p $(@D) && rm -f $@.missing
	$(CC_x86_64) -nostdlib -static -no-pie -Wl,--entry=_text,--build-id=none -o $@ $<

$(BUILD)/workloads/kernel/vmlinux.missing:
	$(call note_missing,$(LACK_x86_64))

WORKLOADS += $(addsuffix $(if $(call program,$(CC_x86_64)),,.missing), \
	$(FOLDER_x86_64)/legacy $(BUILD)/workloads/kernel/vmlinux)

# These serve only Intel PT, so without libipt a compiler alone would not help.
ifeq ($(LIBIPT),no)
$(FOLDER_x86_64)/%.missing: LACK_x86_64 := libipt, which Debian has only for x86, and $(LACK_x86_64)
endif

.PHONY: workloads
workloads: $(WORKLOADS)
