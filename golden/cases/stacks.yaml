# SPDX-License-Identifier: GPL-2.0-only
#
# The call chains and branch stacks that perf makes up from a trace.

- name: chain
  about: Under g, a sample has the return address of each open call, the latest first, up to the size.
  source: [sim-pt, sim-etm]
  matrix:
    workload: [recursion, longjmp, busy]
    itrace: {usual: i3ig, short: i1ig2, long: i7ig200}
  expect:
    trace:

- name: chain-scheduled
  about: Each thread keeps its own call chain through preemption, interrupts and system calls.
  source: [sim-pt, sim-etm]
  workload: busy
  threads: 2
  slice: 150
  interrupt-every: 61
  buffers: cpu
  itrace: i3ig
  matrix:
    cpus: {one-cpu: 1, two-cpus: 2}
  expect:
    trace:

- name: branches
  about: Under l, a sample has the thread's latest branches, the latest first, up to the size.
  source: [sim-pt, sim-etm]
  pinned: branch-stack
  workload: busy
  matrix:
    itrace: {usual: i11il, short: i1il1, wrapping: i3il5}
    interrupt-every: {calm: 0, interrupted: 61}
  expect:
    trace:

- name: branches-scheduled
  about: Each thread keeps its own branch stack.
  source: sim-pt
  pinned: branch-stack
  workload: busy
  threads: 2
  cpus: 2
  slice: 150
  buffers: cpu
  itrace: i3il5
  expect:
    trace:

- name: both
  about: Call chains and branch stacks do not disturb each other, or the branch samples.
  source: [sim-pt, sim-etm]
  pinned: branch-stack
  workload: calltree
  itrace: i2ibg3l4
  expect:
    trace:

- name: added
  about: G and L give another event's samples the stacks of the code that they interrupted.
  source: sim-pt
  pinned: branch-stack
  workload: busy
  threads: 2
  slice: 400
  sampled: yes
  interrupt-every: 43
  matrix:
    tracing:
      user: {}
      kernel: {kernel: yes, buffers: cpu}
      in-samples: {window: 200, sync-every: 50}
    itrace: {usual: GL, short: G2L3c}
  expect:
    trace:

- name: deep
  about: No call is lost, however many are open.
  source: sim-pt
  workload: deep
  itrace: ri997ig1024
  sync-every: 100000
  expect:
    trace:

- name: added-early
  about: A sample that comes before any trace is still marked as one of user code.
  source: sim-pt
  program: loop9( nop )
  sampled: yes
  window: 8
  interrupt-every: 20
  itrace: G
  expect:
    trace:

- name: context
  about: A thread's stacks do not rest on which register tells the thread.
  source: sim-etm
  pinned: branch-stack
  workload: calltree
  itrace: i7ig4l4
  matrix:
    context: [contextidr, vmid]
  expect:
    trace:

- name: added-wrapping
  about: L gives the latest branches wherever they lie in perf's own ring of them.
  source: sim-pt
  pinned: branch-stack
  workload: busy
  rounds: 5
  sampled: yes
  interrupt-every: 29
  sync-every: 100000
  matrix:
    tracing:
      user: {}
      kernel: {kernel: yes, buffers: cpu}
  itrace: L9
  expect:
    trace:

- name: largest
  about: A branch stack can have 1024 entries.
  source: sim-pt
  pinned: branch-stack
  workload: deep
  itrace: i997il1024
  expect:
    trace:

- name: chain-interrupted
  about: A call chain survives a move to another CPU, and starts anew after an overflow.
  source: sim-etm
  workload: busy
  slice: 150
  interrupt-every: 61
  itrace: i3ig
  full: yes
  matrix:
    how:
      timed: {buffers: cpu, timed: yes, threads: 2, cpus: 2}
      thread: {cpus: 2}
      overflow: {overflow-every: 90}
  expect:
    trace:
