# SPDX-License-Identifier: GPL-2.0-only
#
# Defects of stock perf; docs/defects.md has the details. Each names a quirk in src/model/quirk.h.
# A version has the defect from `since` (or always) until before `fixed` (or for good).
# `backport` lists stable releases that have the fix, as do the later ones of their series.

- quirk: raw-without-times
  reason: -R alone does not add the counter's value, time_enabled and time_running, as was proposed.

- quirk: sample-time-lost-without-cache
  reason: With -N and build ids in the MMAP2 records, the header's sample times are 0.
  since: 6.16

- quirk: sample-time-lost-without-build-ids
  reason: With -B, the header's sample times are 0 although --timestamp-boundary asks for them.

- quirk: sample-time-lost-without-reread
  reason: With -z or --buildid-mmap, the header's sample times are 0.
  fixed: 7.3
  backport: 7.2.13

- quirk: sample-time-all-ones
  reason: If samples carry no time, the header's sample times are 2^64-1 instead of 0.

- quirk: reltime-shifts-bounds
  reason: --reltime adds the first sample's time to percent ranges and to an open end.

- quirk: percent-range-rounded
  reason: After 104 days of uptime, the bounds of a percent range are rounded to several nanoseconds.

- quirk: read-ends-inheritance
  reason: A group with :S is not inherited, so threads and children go unsampled without a warning.
  fixed: 6.13

- quirk: read-mixes-threads
  reason: With :S, a period is the difference from another task's value on the same CPU.
  fixed: 6.13

- quirk: overwrite-loses-symbols
  reason: With --overwrite and no times, samples are read before their mappings and get no symbol.

- quirk: filter-comma-joins-symbol
  reason: The comma between two address filters is taken for part of a symbol directly before it.

- quirk: pt-late-trace-begin
  reason: After fast code, a trace begin is dated later than the next timing packet.

- quirk: pt-cyc-overshoots
  reason: Around a change of ratio, times from CYC packets run past the next MTC.

- quirk: pt-cbr-rescales-cycles
  reason: Cycles from before a change of ratio are turned into time at the new ratio.
  fixed: 6.4
  backport: 6.1.187 6.3.10

- quirk: pt-sleep-state-lost
  reason: A pwre sample with no MWAIT packet before it has C-state 0.

- quirk: pt-switch-needs-cpu
  reason: Switch records without a CPU, as --per-thread --switch-events makes them, end decoding.

- quirk: pt-switch-stalls
  reason: With no timing packet between two traced switches, the rest of that CPU's trace is lost.

- quirk: pt-stack-lost-on-migration
  reason: With per-CPU buffers, a thread's call depth starts again at 0 on each new CPU.

- quirk: pt-first-ipc-from-zero
  reason: With MTC but no CYC, decoding that starts mid-trace counts its first cycles from TSC 0.

- quirk: pt-filter-exit-misplaced
  reason: A conditional branch that leaves an address filter is reported at its target's address.

- quirk: pt-leap-loses-time
  reason: After a leap to a later time range inside one record, TSC packets are ignored.

- quirk: pt-resync-forgets-psb
  reason: After an error, a PSB+ without a FUP does not make the next address usable.

- quirk: pt-no-tnt-period-zero
  reason: Recorded with notnt and decoded without q, instruction samples have a period of 0.

- quirk: pt-added-chain-lacks-ip
  reason: Unless the kernel is traced, a call chain added by G lacks the sample's own address.

- quirk: pt-early-chain-in-kernel
  reason: Under G, a sample that comes before all decodable trace is marked as the kernel's.

- quirk: pt-idle-without-branch-stack
  reason: Under l without g, the idle task's samples have no branch stack.

- quirk: pt-piped-after-exit
  reason: Without times, piped trace that comes after its thread's exit is decoded with no code.
  since: 6.2

- quirk: pt-estimate-passes-exit
  reason: Without an index, samples that perf dates after their thread's exit have no user symbols.
  since: 6.2

- quirk: pt-async-end-unflagged
  reason: An interrupt that ends tracing is not flagged as asynchronous.
  fixed: 6.7
  backport: 6.1.187 6.6.9

- quirk: pt-event-flags-stale
  reason: A transaction or iflag sample directly after a branch has flags from unset memory.
  fixed: 6.10
  backport: 6.1.195

- quirk: text-begin-hides-end
  reason: A sample that both begins and ends tracing is printed as a trace begin alone.
  since: 6.15

- quirk: etm-no-branch-filter
  reason: CoreSight ignores --itrace=c and r, and shows every branch.
  fixed: 7.3
  backport: 7.2.13

- quirk: etm-filter-keeps-both-ends
  reason: CoreSight keeps trace begins under c, and trace ends under r.
  since: 6.13

- quirk: etm-br-is-return
  reason: Every BR, as in a PLT stub or a jump table, is flagged as a return.

- quirk: etm-no-nesting
  reason: CoreSight call traces are never indented.
  fixed: 7.3

- quirk: etm-no-call-chain
  reason: CoreSight samples get no call chain under g.
  fixed: 7.3

- quirk: etm-gap-sample-without-code
  reason: Under l, the sample before a gap in CoreSight trace lacks the bytes of its instruction.
  fixed: 7.3
  backport: 6.12.122 7.2.13

- quirk: etm-gap-sample-x86-length
  reason: A dlfilter gets as many bytes for that sample as an x86 instruction would have there.
  since: 6.14
  fixed: 7.3
  backport: 7.2.13

- quirk: etm-nesting-lost-at-gaps
  reason: A CoreSight call trace starts again at depth 0 after each system call or interrupt.
  since: 6.13

- quirk: ete-exceptions-unflagged
  reason: With ETE, system calls and interrupts are plain branches.
  fixed: 7.3

- quirk: etm-interrupt-hides-branch
  reason: A branch that is directly followed by an interrupt gives no sample.

- quirk: etm-branch-after-target
  reason: A branch sample comes after the instruction samples of the code that it leads to.

- quirk: etm-last-branch-lost
  reason: The last branch sample is missing unless a gap follows it.

- quirk: etm-tail-lost
  reason: Timed decoding stops at the first range that ends in a buffer's last frame.

- quirk: etm-head-lost
  reason: Timed decoding drops the first 1021 ranges if no timestamp comes among them.

- quirk: etm-head-counts-context
  reason: Where the head is lost, it is one range shorter, since the context takes a place in the queue.

- quirk: etm-skip-ignored
  reason: CoreSight ignores --itrace=sN.

- quirk: etm-period-zero-endless
  reason: An instruction period of 0 gives samples without end.

- quirk: etm-time-of-last-aux
  reason: Every CoreSight sample has the time of the last AUX record.
  fixed: 6.5
  backport: 6.4.6

- quirk: etm-time-trails
  reason: From the second timestamp on, samples are dated one timestamp too early.

- quirk: etm-trace-end-misdated
  reason: A trace end has the time of the next trace begin.

- quirk: etm-trace-end-in-next-thread
  reason: A trace end at a context switch is credited to the next thread.
  fixed: 6.6
  backport: 6.5.3

- quirk: etm-record-end-unflagged
  reason: In timed decoding, the exception that ends an AUX record is not flagged as a trace end.
  fixed: 6.13
  backport: 6.1.187 6.11.11 6.12.122

- quirk: etm-record-end-bad-target
  reason: That exception's sample has the target 0xdeadbeefdeadbeef.
  fixed: 6.12

- quirk: etm-timeless-last-thread
  reason: Decoded without times, the samples of a shared sink all go to the CPU's last thread.
  fixed: 7.3
  backport: 6.12.122 7.2.13

- quirk: etm-timeless-spares-first
  reason: Where all samples go to the last thread, each CPU's first trace begin keeps its own.
  since: 6.5
  fixed: 7.3
  backport: 6.12.122 7.2.13

- quirk: etm-timed-needs-context
  reason: A timed per-thread trace without context IDs gives no samples.
  fixed: 6.7
  backport: 6.6.9

- quirk: etm-raw-all-on-cpu-zero
  reason: In a per-CPU trace without frames, every sample is on CPU 0.
  fixed: 6.12

- quirk: etm-raw-per-thread-refused
  reason: A per-thread trace without frames is refused if the machine has two CPUs.
  since: 6.2

- quirk: etm-raw-idle-cpu-refused
  reason: A per-CPU trace without frames is refused if one CPU has traced nothing.
  since: 6.9
  fixed: 7.3
  backport: 6.12.122

- quirk: etm-pipe-refused
  reason: CoreSight trace in pipe format is refused.
  since: 6.2

- quirk: etm-crash-without-aux
  reason: perf crashes on CoreSight trace that has no index, or no AUX records.
  since: 6.2

- quirk: etm-nothing-without-aux
  reason: CoreSight trace that has no index, or no AUX records, gives no samples.
  since: 6.2
  fixed: 6.7
  backport: 6.6.9
