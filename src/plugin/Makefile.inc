# SPDX-License-Identifier: GPL-2.0-only
#
# The plugins that play trace units inside QEMU, and the one that follows a program in qemu-user. Each
# has what it uses of the simulator.

PLUGIN_SHARED := $(wildcard src/plugin/*.c) src/model/run.c
PLUGIN_pt := $(wildcard src/plugin/pt/*.c) src/model/pt.c $(addprefix src/sim/pt_,writer.c stream.c non_flow.c)
PLUGIN_coresight := $(wildcard src/plugin/coresight/*.c) $(addprefix src/sim/,coresight_layout.c etm_packets.c formatter.c)
PLUGIN_user := $(wildcard src/plugin/user/*.c) src/sim/qemu_exec.c
PLUGINS := $(filter $(notdir $(wildcard src/plugin/*)),coresight user $(if $(LIBS_IPT),pt))

all: $(PLUGINS:%=$(BUILD)/plugins/%.so)

$(BUILD)/plugins/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) -O2 -g -fPIC -fvisibility=hidden -ffunction-sections -MMD -MP -c -o $@ $<

define plugin_rule
PLUGIN_OBJECTS_$(1) := $$(patsubst %.c,$(BUILD)/plugins/objects/%.o,$$(PLUGIN_SHARED) $$(PLUGIN_$(1)))
$(BUILD)/plugins/$(1).so: $$(PLUGIN_OBJECTS_$(1))
	$$(CC) -shared -Wl,--gc-sections,--as-needed,-z,relro,-z,now -o $$@ $$^ $$(shell pkg-config --libs glib-2.0) $$(LIBS_IPT)
-include $$(PLUGIN_OBJECTS_$(1):.o=.d)
endef

$(foreach plugin,$(PLUGINS),$(eval $(call plugin_rule,$(plugin))))

.PHONY: qemu-user
qemu-user: all
	src/plugin/fetch-qemu-user $(BUILD)/qemu-user
