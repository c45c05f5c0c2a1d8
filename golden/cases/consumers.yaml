# SPDX-License-Identifier: GPL-2.0-only
#
# The commands besides `perf script` that decode a trace.

- name: report
  about: perf report counts a trace's instruction samples by function.
  source: [sim-pt, sim-etm]
  workload: busy
  matrix:
    itrace: [i1i, i7i]
  expect:
    report:

- name: inject
  about: The samples that perf inject writes in place of a trace are those of the trace.
  source: [sim-pt, sim-etm]
  workload: busy
  via: inject
  matrix:
    itrace: {insns: i3i, branches: b, chain: i5ig}
    buffers:
      thread: {buffers: thread}
      cpu: {buffers: cpu, threads: 2, slice: 150}
  expect:
    trace:

- name: inject-branch-stack
  about: perf inject writes the branch stacks that AutoFDO reads.
  source: [sim-pt, sim-etm]
  pinned: branch-stack
  workload: busy
  via: inject
  itrace: i20il8
  expect:
    trace:

- name: inject-exits
  about: The samples that perf inject writes keep their symbols when their threads have exited.
  source: [sim-pt, sim-etm]
  workload: calltree
  via: inject
  exits: yes
  itrace: b
  matrix:
    buffers: [thread, cpu]
  expect:
    trace:

- name: inject-exits-timed
  about: An injected trace end keeps its symbol, though perf learns of it only after the thread's exit.
  source: sim-etm
  workload: calltree
  via: inject
  exits: yes
  timed: yes
  buffers: cpu
  threads: 2
  itrace: b
  expect:
    trace:

- name: events
  about: Each kind of sample has an event of its own, with the modifiers of the trace.
  program: loop3( call1 syscall ) ; nop
  matrix:
    source: [sim-pt, sim-etm]
    modifier: [H, G]
  itrace: i3ib
  expect:
    events:

- name: events-of-packets
  about: So has each kind of packet that gives samples.
  source: sim-pt
  pinned: ipc
  program: loop3( tx( nop ) ptwrite syscall )
  clock: cyc
  sleeps: yes
  events: yes
  kernel: yes
  buffers: cpu
  switches: cpu-wide
  interrupt-every: 11
  matrix:
    itrace: {packets: xwpIi7t, cycles: y5ic}
  expect:
    events:

- name: branch-report
  about: perf report -b counts each branch for the function that it goes to.
  source: [sim-pt, sim-etm]
  workload: calltree
  itrace: bl
  expect:
    report:

- name: warnings
  about: perf warns of a trace's errors and of Intel PT in a pipe, and of nothing else.
  workload: calltree
  matrix:
    source: [sim-pt, sim-etm]
    with:
      sound: {}
      overflows: {overflow-every: 17}
      piped: {file: pipe}
  expect:
    warnings:
