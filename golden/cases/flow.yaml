# SPDX-License-Identifier: GPL-2.0-only

- about: Every instruction and every branch of the workload is reported, in order.
  matrix:
    source: [sim-pt, sim-etm]
    workload: [calltree, syscalls, recursion, tailcalls, jumptable, loops, longjmp, busy]
    itrace: {insns: i1i, branches: b}
  expect:
    trace: flow.counts:{workload}-{itrace}

- name: strings
  about: A REP string is one instruction, LOOP is a branch, and a call to the next one never returns.
  source: sim-pt
  workload: strings
  itrace: i1ib
  expect:
    trace: flow.counts:strings

- name: barriers
  about: An ISB is no branch, and CBZ, CBNZ, TBZ and TBNZ are conditional ones.
  source: sim-etm
  workload: barriers
  matrix:
    itrace: {insns: i1i, branches: b}
  expect:
    trace: flow.counts:barriers-{itrace}

- name: dynamic
  about: Every branch of a dynamic program is reported, in the program, its libraries and its loader.
  source: [sim-pt, sim-etm]
  full: yes
  workload: lazy
  sync-every: 20000
  matrix:
    itrace: {insns: i1i, branches: b}
  expect:
    trace:

- name: encoding
  about: The flow is the same however the CPU encodes it, and wherever a PSB falls.
  source: sim-pt
  itrace: i1ib
  matrix:
    workload: [recursion, longjmp, loops, busy]
    form:
      noretcomp: {compress-returns: no}
      long-tnt: {tnt: long}
      untimed: {timed: no}
      verbose: {verbose: yes, clock: mtc, interrupt-every: 61}
    sync-every: {rare: 1000, often: 7}
  expect:
    trace:

- name: scheduled
  about: Threads that are preempted, moved and interrupted lose nothing, and get nothing of another's.
  source: sim-pt
  workload: busy
  threads: 3
  cpus: 2
  slice: 150
  interrupt-every: 61
  interrupt-after: any
  sync-every: 333
  matrix:
    buffers: [thread, cpu]
    clock: [tsc, mtc, cyc]
    itrace: {insns: i1i, branches: b}
  expect:
    trace:

- name: timeless
  about: With Z, a timed per-thread trace is decoded thread by thread.
  source: sim-pt
  workload: busy
  threads: 2
  slice: 150
  itrace: Zbs200
  expect:
    trace:

- name: text
  about: perf script's own text shows the same values as a dlfilter is given.
  source: [sim-pt, sim-etm]
  workload: busy
  cpus: 2
  slice: 150
  via: text
  itrace: i3ibp
  matrix:
    buffers: &buffers
      thread: {buffers: thread}
      cpu: {buffers: cpu, threads: 2}
  expect:
    trace:

- name: period
  about: With a period of N instructions, each buffer's Nth, 2Nth and so on give a sample.
  source: [sim-pt, sim-etm]
  workload: busy
  cpus: 2
  slice: 150
  matrix:
    buffers: *buffers
    itrace: [i2i, i7i, i100i]
  expect:
    trace: busy.counts:period-{buffers}-{itrace}

- name: period-zero
  about: A period of 0, which --insn-trace uses, gives every instruction.
  source: [sim-pt, sim-etm]
  workload: calltree
  itrace: i0ns
  expect:
    trace: flow.counts:calltree-insns

- name: both
  about: Instructions and branches together come in the order in which they were executed.
  source: [sim-pt, sim-etm]
  workload: syscalls
  itrace: i1ib
  expect:
    trace: flow.counts:syscalls-both

- name: skip-first
  about: sN drops the first N branches.
  source: [sim-pt, sim-etm]
  workload: calltree
  itrace: bs12
  expect:
    trace: flow.counts:calltree-skip

- name: skip
  about: sN drops the first N samples that pass the other filters, of all kinds together.
  source: sim-pt
  workload: busy
  matrix:
    itrace: [bs1, bs100, i1is300, i10is5, cs20, rs20, crs41, i5ibs77]
  expect:
    trace: busy.counts:skip-{itrace}

- name: skip-across-buffers
  about: sN counts the samples of all buffers together.
  source: sim-pt
  workload: busy
  cpus: 2
  buffers: cpu
  slice: 100
  itrace: bs70
  expect:
    trace:

- name: quick
  about: q gives the addresses in FUP and TIP packets, and qq only those in each PSB+.
  source: sim-pt
  workload: busy
  sync-every: 97
  interrupt-every: 61
  matrix:
    itrace: [iq, ibq, iqq, ipqq]
    clock: [tsc, mtc]
  expect:
    trace:

- name: faults
  about: A page fault ends tracing before its instruction, which then runs once.
  source: [sim-pt, sim-etm]
  workload: busy
  interrupt-every: 37
  interrupt-by: fault
  matrix:
    itrace: {insns: i1i, branches: b}
  expect:
    trace:

- name: signals
  about: Tracing begins at a signal's handler, and after it where the signal had struck.
  source: [sim-pt, sim-etm]
  workload: signals
  matrix:
    itrace: {insns: i1ig, branches: b}
  expect:
    trace: flow.counts:signals-{itrace}

- name: exec
  about: After an exec, the trace is decoded with the new program's code.
  source: [sim-pt, sim-etm]
  workload: calltree
  exec: syscalls
  buffers: cpu
  timed: yes
  itrace: b
  expect:
    trace: flow.counts:exec

- name: many-cpus
  about: The buffers of many CPUs are merged by time, and --cpu picks one.
  source: sim-pt
  workload: loops
  threads: 5
  cpus: 40
  buffers: cpu
  slice: 9
  clock: mtc
  mtc-period: 0
  itrace: c
  matrix:
    only-cpu: {all: '', one: 33}
  expect:
    trace:

- name: exits
  about: Without times, each thread's buffer is decoded when the thread exits.
  source: sim-pt
  program: loop9( if( loop7( nop ) ) )
  threads: 4
  timed: no
  exits: yes
  slice: 20
  itrace: bs100
  expect:
    trace:

- name: forms
  about: Each encoding of an x86 branch is known for one, with prefixes too.
  source: sim-pt
  workload: forms
  itrace: i1ib
  expect:
    trace: flow.counts:forms
