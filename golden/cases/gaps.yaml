# SPDX-License-Identifier: GPL-2.0-only
#
# Traces that have only part of a run: overflows, snapshots, samples, filters and missing code.

- name: overflow
  about: The flow is exact on both sides of an overflow, wherever that ends.
  source: [sim-pt, sim-etm]
  workload: busy
  overflow-every: 40
  interrupt-every: 127
  matrix:
    itrace: {insns: i1i, branches: b, quietly: be-o, only-losses-hidden: ce-l}
  expect:
    trace:

- name: overflow-timed
  about: An overflow is reported with its time, and the clocks go on after it.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  overflow-every: 40
  mtc-period: 0
  buffers: cpu
  matrix:
    clock: [mtc, cyc]
    itrace: [bp, ibq]
  expect:
    trace:

- name: snapshots
  about: Snapshots that overlap are decoded as one, and any other from its first PSB.
  source: sim-pt
  workload: busy
  threads: 2
  slice: 110
  sync-every: 90
  itrace: i5ibpg
  matrix:
    window:
      overlapping: {window: 1001}
      apart: {window: 88}
      mixed: {window: 163, sync-every: 150, buffers: cpu}
      untimed: {window: 128, sync-every: 200, timed: no}
      untimed-long: {window: 400, timed: no, verbose: yes}
      tsc-wraps: {window: 300, tsc-wraps: yes}
  expect:
    trace:

- name: aux-samples
  about: The trace inside another event's samples is decoded up to each sample, and none of it twice.
  source: sim-pt
  workload: busy
  threads: 2
  slice: 500
  sampled: yes
  interrupt-every: 170
  sync-every: 60
  itrace: bp
  matrix:
    window: {short: 96, long: 800}
    layout:
      thread: {}
      cpu: {buffers: cpu, cpus: 2}
      untimed: {timed: no}
      kernel: {kernel: yes, buffers: cpu}
  expect:
    trace:

- name: aux-samples-piped
  about: The trace inside another event's samples is decoded from a pipe too.
  source: sim-pt
  workload: busy
  sampled: yes
  interrupt-every: 170
  sync-every: 60
  window: 96
  file: pipe
  itrace: bp
  expect:
    trace:

- name: filter
  about: Tracing ends at each kind of branch out of an address filter, and begins at each into it.
  source: sim-pt
  program: loop3( call1 icall2 call3 ) ; jump call2 icall3 syscall tail2 ; if( call3 ) itail3 ; nop
  interrupt-every: 23
  itrace: i1ibg
  matrix:
    filter: {main: main, f1: f1, f2: f2, two: f1 f3}
  expect:
    trace: gaps.counts:filter-{filter}

- name: filter-conditional
  about: A conditional branch out of an address filter is reported at its own address.
  source: sim-pt
  workload: escape
  filter: main
  itrace: i1ib
  expect:
    trace:

- name: filter-stop
  about: A stop filter ends tracing where its range is entered, until the next switch.
  source: sim-pt
  workload: busy
  filter: spin
  filter-action: stop
  slice: 200
  clock: mtc
  itrace: b
  expect:
    trace:

- name: unmapped
  about: Code without a mapping gives an error, and decoding goes on at the next whole address.
  source: sim-pt
  workload: jit
  unmapped: generated
  compress-returns: no
  clock: cyc
  itrace: i1ibp
  matrix:
    way-back:
      psb: {sync-every: 45}
      target: {verbose: yes, ratios: 24 32, ratio-every: 30}
      psb-in-kernel: {sync-every: 31}
  expect:
    trace:

- name: resync-at-psb
  about: After an error, a PSB+ without a FUP makes the next compressed address usable.
  source: sim-pt
  workload: jit
  unmapped: generated
  compress-returns: no
  sync-every: 31
  itrace: b
  expect:
    trace:

- name: unmapped
  about: A branch into code without a mapping keeps its target, and tracing begins anew after it.
  source: sim-etm
  workload: jit
  unmapped: generated
  itrace: b
  expect:
    trace:
