# SPDX-License-Identifier: GPL-2.0-only
#
# `make bench-synth` times synth on real programs. PEER=path names another perfvet to compare with.

SCRIPTS += tests/bench/synth

.PHONY: bench-synth

bench: bench-synth

bench-synth: all
	@mkdir -p $(BUILD)/bench
	tests/bench/synth $(BUILD) $(PEER)
