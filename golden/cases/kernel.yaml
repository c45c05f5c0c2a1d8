# SPDX-License-Identifier: GPL-2.0-only
#
# Intel PT with the kernel traced too. workloads/kernel/vmlinux.S stands for the kernel.

- name: calls
  about: System calls and interrupts lead into the kernel and back, and its code has its names.
  source: sim-pt
  kernel: yes
  workload: syscalls
  interrupt-every: 17
  itrace: cr
  expect:
    trace: kernel.counts:syscalls

- name: flow
  about: Every instruction and branch in the kernel is reported, for the thread that it ran in.
  source: sim-pt
  kernel: yes
  workload: busy
  threads: 2
  cpus: 2
  slice: 400
  interrupt-every: 127
  interrupt-after: any
  sync-every: 211
  matrix:
    tracing:
      thread: {buffers: thread}
      cpu: {buffers: cpu}
      whole-cpus: {buffers: cpu, switches: cpu-wide}
    clock: [tsc, mtc, cyc]
    itrace: {insns: i1i, branches: bp}
  expect:
    trace:

- name: quick
  about: Under q, an interrupt gives the addresses on both its sides.
  source: sim-pt
  kernel: yes
  workload: busy
  slice: 400
  interrupt-every: 127
  itrace: ibq
  expect:
    trace:

- name: rare-times
  about: A whole CPU's trace is decoded to its end, however few its timing packets.
  source: sim-pt
  kernel: yes
  program: nop
  buffers: cpu
  switches: cpu-wide
  itrace: b
  expect:
    trace:

- name: estimate
  about: A return to user code has perf's estimate of its time, to the nanosecond.
  source: sim-pt
  pinned: time-estimate
  kernel: yes
  workload: busy
  interrupt-every: 127
  ratios: 37
  itrace: b
  expect:
    trace:

- name: text
  about: perf script's own text names the flags of each way into and out of the kernel.
  source: sim-pt
  kernel: yes
  workload: syscalls
  interrupt-every: 17
  via: text
  itrace: b
  expect:
    trace:

- name: stacks
  about: A call chain runs from the kernel into user code, and each CPU's idle task has its own.
  source: sim-pt
  pinned: branch-stack
  kernel: yes
  workload: calltree
  threads: 3
  cpus: 3
  buffers: cpu
  switches: cpu-wide
  slice: 25
  interrupt-every: 19
  clock: mtc
  matrix:
    itrace: {usual: i1igl4, short: i1ig3, branches: i1il4}
  expect:
    trace:

- name: idle
  about: An MWAIT gives its power events at its own address, and the wake-up gives one more.
  source: sim-pt
  kernel: yes
  workload: calltree
  buffers: cpu
  switches: cpu-wide
  slice: 20
  sleeps: yes
  clock: cyc
  matrix:
    itrace: [p, i1ipb]
  expect:
    trace:

- name: legacy
  about: 32-bit code is decoded as such, beside a 64-bit kernel too.
  source: sim-pt
  workload: legacy
  itrace: i1ib
  matrix:
    kernel: {user: no, kernel: yes}
  expect:
    trace: kernel.counts:legacy-{kernel}

- name: events
  about: Event Trace gives each interrupt, fault and IRET, and each change of the interrupt flag.
  source: sim-pt
  events: yes
  workload: syscalls
  interrupt-every: 17
  sync-every: 23
  matrix:
    tracing:
      user: {kernel: no}
      kernel: {kernel: yes, slice: 30}
      faults: {kernel: yes, interrupt-by: fault, workload: legacy, clock: cyc}
    itrace: [Ii1ib, Ii3i, default, Iiq]
  expect:
    trace:

- name: events-counted
  about: Each interrupt and its IRET are an event, and change the flag as STI and CLI do.
  source: sim-pt
  events: yes
  kernel: yes
  workload: syscalls
  interrupt-every: 17
  itrace: I
  expect:
    trace: kernel.counts:events

- name: idle-branch-stack
  about: The idle task has a branch stack, also where no call chain is asked for.
  source: sim-pt
  pinned: branch-stack
  program: nop
  kernel: yes
  buffers: cpu
  switches: cpu-wide
  clock: mtc
  mtc-period: 0
  itrace: i1il4
  expect:
    trace:

- name: quick-switches
  about: Under q, the samples of a whole CPU change their task at the times of the switch records.
  source: sim-pt
  workload: busy
  threads: 2
  slice: 200
  kernel: yes
  buffers: cpu
  switches: cpu-wide
  sync-every: 40
  matrix:
    itrace: [ibq, iqq]
  expect:
    trace:
