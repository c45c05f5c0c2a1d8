# SPDX-License-Identifier: GPL-2.0-only
#
# Intel PT's packets besides those of plain branches, and the terms that turn them on and off.

- name: transactions
  about: A transaction's start, commit and abort are reported, and its code is flagged.
  source: sim-pt
  program: &transactions loop4( tx( call1 if( abort ) icall1 ) if( nop ) ) tx( abort ) ; loop2( nop )
  sync-every: 19
  matrix:
    itrace: [x, xi1ib, xiq, default]
  expect:
    trace: packets.counts:transactions-{itrace}

- name: transactions-stacks
  about: A transaction's samples have stacks, whose branches are flagged as inside it or as its abort.
  source: sim-pt
  pinned: branch-stack
  program: *transactions
  itrace: xgl6
  expect:
    trace:

- name: ptwrite
  about: Each PTWRITE gives its operand, and so does the emulated one.
  source: sim-pt
  workload: ptwrite
  matrix:
    ptwrite: [with-ip, alone, off]
    form:
      short: {itrace: w}
      long: {itrace: wi7ib, tnt: long, clock: cyc, mtc-period: 0}
  expect:
    trace:

- name: no-branches
  about: With branch=0, PTWRITE and power events are still reported.
  source: sim-pt
  program: loop5( ptwrite call1 syscall ) ; ptwrite
  branch-packets: none
  sleeps: yes
  sync-every: 20
  clock: mtc
  ratios: 24 32
  ratio-every: 25
  itrace: wpib
  expect:
    trace: packets.counts:no-branches

- name: no-tnt
  about: With notnt, perf gives the addresses that the trace does have, as under q.
  source: sim-pt
  workload: busy
  branch-packets: no-tnt
  interrupt-every: 61
  matrix:
    itrace: [ib, iq]
  expect:
    trace:

- name: deferred-tips
  about: A TIP may come after a TNT that holds later branches.
  source: sim-pt
  workload: jumptable
  defer-tips: yes
  itrace: i1ib
  matrix:
    tnt: [short, long]
  expect:
    trace:

- name: dump
  about: A dump lists each packet, at its offset and with its payload.
  source: sim-pt
  clock: cyc
  verbose: yes
  sleeps: yes
  sync-every: 40
  program: loop3( tx( if( abort ) ) ptwrite icall1 syscall ) ; far loop9( nop )
  matrix:
    with:
      kernel: {kernel: yes, buffers: cpu, switches: cpu-wide, events: yes, interrupt-every: 31, interrupt-by: fault}
      gaps: {overflow-every: 15, tnt: long, filter: f1, filter-action: stop, slice: 30}
  expect:
    packets:

- name: file
  about: The flow is the same without an index, from a pipe, and with the header of an old perf.
  source: sim-pt
  workload: busy
  threads: 2
  buffers: cpu
  slice: 300
  exits: yes
  clock: mtc
  itrace: bp
  matrix:
    file: [no-index, pipe, old]
  expect:
    trace:

- name: piped-untimed
  about: A piped trace without times is decoded although its thread has exited before.
  source: sim-pt
  program: nop
  file: pipe
  timed: no
  exits: yes
  compress-returns: no
  itrace: b
  expect:
    trace:

- name: estimate-after-exit
  about: Samples keep their symbols although perf's estimate dates them after their thread's exit.
  source: sim-pt
  program: loop99( nop nop nop nop nop nop nop nop nop nop nop nop nop nop nop nop ) syscall nop
  kernel: yes
  pace: fast
  exits: yes
  itrace: cr
  matrix:
    file: [usual, no-index]
  expect:
    trace:

- name: no-tnt-filter-text
  about: A sample that both begins and ends tracing says so in its text.
  source: sim-pt
  program: nop
  branch-packets: no-tnt
  filter: main
  itrace: b
  via: text
  expect:
    trace:

- name: no-tnt-filter-call-trace
  about: A sample that both begins and ends tracing says so in a call trace.
  source: sim-pt
  program: call1 ;
  branch-packets: no-tnt
  filter: f1
  style: call-ret-trace
  expect:
    call-trace:

- name: compressed-psb-fup
  about: The FUP of a PSB+ is compressed against zero, whatever address came before the PSB.
  source: sim-pt
  workload: distant
  sync-every: 50
  matrix:
    itrace: {insns: i1ibp, quick: ibq}
  expect:
    trace:

- name: log
  about: The decoder's debug log lists each packet, at its offset and with its bytes.
  source: sim-pt
  listing: log
  clock: cyc
  verbose: yes
  sync-every: 40
  program: loop3( ptwrite icall1 syscall ) ; far loop9( nop )
  expect:
    packets:
