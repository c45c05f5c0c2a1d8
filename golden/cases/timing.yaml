# SPDX-License-Identifier: GPL-2.0-only

- name: estimate
  about: Each sample has perf's estimate of its time, to the nanosecond.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  threads: 2
  cpus: 2
  slice: 300
  interrupt-every: 127
  interrupt-after: any
  sync-every: 211
  ratios: 24 32 32 12 37
  ratio-every: 170
  matrix:
    clock:
      tsc: tsc
      mtc: mtc
      mtc-0: {clock: mtc, mtc-period: 0}
      cyc: cyc
      cyc-0: {clock: cyc, mtc-period: 0}
    buffers: [thread, cpu]
    itrace: {insns: i1i, branches: bp}
  expect:
    trace:

- name: period
  about: A period of time gives an instruction sample in each such period of the trace's clock.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  threads: 2
  slice: 900
  interrupt-every: 127
  matrix:
    clock: [mtc, cyc]
    itrace: [i40t, i100ns, i1us]
  expect:
    trace:

- name: ipc
  about: Instruction and cycle counts add up from one sample that has them to the next.
  source: sim-pt
  pinned: ipc
  workload: busy
  slice: 300
  ratios: 32
  sync-every: 70
  matrix:
    clock: [mtc, cyc]
    samples:
      branches: {itrace: b, ratios: 24 32 12, ratio-every: 170}
      calls: {itrace: cs5}
      mixed: {itrace: i5ib, via: text}
      late-start: {itrace: b, time: 'sample60,'}
  expect:
    trace:

- name: fast-code
  about: No sample is dated later than the next timing packet, however fast the code ran.
  source: sim-pt
  workload: loops
  pace: fast
  interrupt-every: 700
  sync-every: 750
  itrace: b
  expect:
    trace:

- name: changing-ratio
  about: No sample is dated later than the next timing packet, however the ratio changes.
  source: sim-pt
  workload: busy
  clock: cyc
  mtc-period: 0
  ratios: 37 12
  ratio-every: 53
  itrace: b
  expect:
    trace:

- name: cycles
  about: Under y, each sample stands for the cycles and instructions since the one before.
  source: sim-pt
  needs: cycle-samples
  pinned: ipc
  workload: busy
  slice: 300
  ratios: 32
  matrix:
    clock: [mtc, cyc]
    itrace: [y0ns, iy3is4]
  expect:
    trace:

- name: verbose
  about: Packets that a CPU is free to add change no time.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  interrupt-every: 127
  sync-every: 211
  verbose: yes
  itrace: i1ibp
  matrix:
    clock: [mtc, cyc]
  expect:
    trace:

- name: ranges
  about: Several time ranges give the samples of each, and none from between them.
  source: sim-pt
  workload: busy
  threads: 2
  cpus: 2
  slice: 60
  sync-every: 50
  time: switch3,switch5 switch12,switch15 switch21,
  itrace: bp
  matrix:
    buffers: [thread, cpu]
  expect:
    trace:

- name: clocks
  about: Times are right with any crystal, with the longest MTC periods, and where the TSC wraps.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  slice: 700
  clock: cyc
  itrace: b
  matrix:
    with:
      whole-crystal: {crystal: whole, mtc-period: 1}
      long-period: {mtc-period: 9, ratios: 1, rounds: 2, slice: 1500}
      tsc-wrap: {tsc-wraps: yes, sync-every: 100}
      threshold: {cyc-thresh: 6}
  expect:
    trace:

- name: ipc
  about: With a threshold only some samples have exact counts, and under A all have approximate ones.
  source: sim-pt
  pinned: ipc
  workload: busy
  clock: cyc
  interrupt-every: 127
  sync-every: 211
  matrix:
    with:
      threshold: {cyc-thresh: 5, itrace: i1ib}
      approximate: {itrace: Ai1ib}
  expect:
    trace:

- name: leap
  about: perf leaps to the last PSB before each time range, and dates the samples there rightly.
  source: sim-pt
  pinned: time-estimate
  workload: busy
  sync-every: 50
  itrace: i3ib
  time: sample20,sample50 sample150,sample190 sample300,sample340
  matrix:
    records:
      one: {clock: tsc}
      one-cyc: {clock: cyc}
      several: {clock: mtc, slice: 120}
  expect:
    trace:

- name: percent-long-uptime
  about: The range from 0% to 100% holds every sample, however long the machine has been up.
  source: sim-pt
  pinned: time-estimate
  program: loop1( )
  ratios: 6
  tsc-wraps: yes
  itrace: cr
  time: 0%-100%
  expect:
    trace:
