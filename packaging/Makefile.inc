# SPDX-License-Identifier: GPL-2.0-only
#
# The program finds its data beside itself, so both go into lib/perfvet, and bin gets a link. No
# path is compiled in: the installed tree can be moved.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)

OWN_FOLDERS := lib/perfvet share/perfvet share/doc/perfvet
OWN_FILES := bin/perfvet share/man/man1/perfvet.1 share/bash-completion/completions/perfvet
in_root = $(foreach path,$(1),"$(ROOT)/$(path)")

BESIDE_PROGRAM := $(addprefix $(BUILD)/,perfvet dlfilter.so guest plugins vpmu workloads) golden
WORKLOAD_PARTS := $(wildcard workloads/trace/*.inc workloads/live/account.[ch])

SCRIPTS += packaging/check packaging/perf-coverage packaging/perfvet.bash $(wildcard packaging/checks/*)

.PHONY: install uninstall deb perf-coverage

# An earlier version goes first, since its cases would otherwise join the suite.
install: all $(BUILD)/perfvet.1 $(filter arm64-perf guests qemu-user,$(MAKECMDGOALS))
	rm -rf $(call in_root,$(OWN_FOLDERS))
	umask 022 && mkdir -p $(call in_root,$(OWN_FOLDERS) $(dir $(OWN_FILES)))
	cp -R $(BESIDE_PROGRAM) "$(ROOT)/lib/perfvet"
	[ ! -d $(BUILD)/arm64-perf ] || cp -RP $(BUILD)/arm64-perf "$(ROOT)/lib/perfvet"
	[ ! -d $(BUILD)/qemu-user ] || cp -RP $(BUILD)/qemu-user "$(ROOT)/lib/perfvet"
	cp $(WORKLOAD_PARTS) "$(ROOT)/share/perfvet"
	cp -R README.md CHANGELOG.md COPYING docs recipes "$(ROOT)/share/doc/perfvet"
	chmod -R u=rwX,go=rX $(call in_root,$(OWN_FOLDERS))
	ln -sfn ../lib/perfvet/perfvet "$(ROOT)/bin/perfvet"
	install -m 644 $(BUILD)/perfvet.1 "$(ROOT)/share/man/man1"
	install -m 644 packaging/perfvet.bash "$(ROOT)/share/bash-completion/completions/perfvet"

uninstall:
	rm -rf $(call in_root,$(OWN_FOLDERS) $(OWN_FILES))

$(BUILD)/perfvet.1: packaging/perfvet.1.in debian/changelog
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

# From a copy, since dpkg-buildpackage cleans the tree that it is given and writes beside it.
deb:
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb/perfvet
	cp -R Makefile README.md CHANGELOG.md COPYING debian decoders docs golden harness packaging \
		recipes reports src tests workloads $(BUILD)/deb/perfvet
	cd $(BUILD)/deb/perfvet && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	rm -rf $(BUILD)/deb/perfvet

perf-coverage: all
	packaging/perf-coverage $(BUILD)/perfvet "$(PERF)" $(BUILD)/perf-coverage $(ARGS)
