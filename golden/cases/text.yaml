# SPDX-License-Identifier: GPL-2.0-only
#
# The layout and wording of perf's text, which scripts parse. All other cases read past a change here.

- name: samples
  about: perf script prints each kind of sample, and each error, in its usual columns.
  source: sim-pt
  pinned: layout
  workload: busy
  buffers: cpu
  clock: cyc
  overflow-every: 400
  itrace: i5ibp
  via: text
  expect:
    trace:

- about: A call trace has its usual columns, and each level is indented by four more.
  source: sim-pt
  pinned: layout call-indent
  workload: calltree
  matrix:
    style: [call-ret-trace, callindent-cr]
  expect:
    call-trace:

- name: packets
  about: perf script -D lists each packet in its usual words.
  source: sim-pt
  pinned: layout
  program: loop9( call1 ptwrite syscall tx( nop ) ) ; if( ijump )
  clock: cyc
  sleeps: yes
  verbose: yes
  interrupt-every: 31
  overflow-every: 90
  expect:
    packets:

- name: switches
  about: A switch record is printed in its usual columns.
  source: live
  pinned: layout
  workload: rounds
  record: -e call --switch-events
  matrix:
    scope:
      task: {record: --sample-cpu}
      cpu-wide: {record: -a -m 2M, needs: all-cpus}
  expect:
    switches:

- name: counters
  about: perf script -D lists a sample's counter and its times in the usual words.
  source: live
  pinned: layout
  workload: rounds
  record: -e call:S --per-thread --running-time
  expect:
    counters:

- name: listings
  about: perf report, its header, and perf evlist -v have their usual columns.
  source: live
  pinned: layout
  workload: rounds
  usual: --no-buildid-mmap -k monotonic
  record: -e call,store
  expect:
    report:
    sample-time:
    attrs:

- name: warning
  about: perf warns in its usual words that, without switch events, user space cannot be decoded.
  source: vpmu-pt
  pinned: wording
  target: attached
  switch-events: 'off'
  expect:
    request:

- name: refused
  about: perf script refuses a malformed option in its usual words.
  source: sim-pt
  pinned: wording
  workload: calltree
  matrix:
    with:
      itrace: {option: itrace, value: bk, says: Bad Instruction Tracing options 'bk'}
      time: {option: time, value: soon, says: Invalid time string}
  expect:
    refusal:

- name: piped-addr
  about: A piped trace is printed with the same fields as a file.
  source: [sim-pt, sim-etm]
  workload: calltree
  file: pipe
  via: text
  matrix:
    itrace: [i3i, i3ib, bp]
  expect:
    trace:

- name: packets
  about: The samples that stand for packets are printed with their values.
  source: sim-pt
  program: loop3( ptwrite syscall )
  sleeps: yes
  events: yes
  interrupt-every: 7
  interrupt-by: fault
  via: text
  itrace: pwI
  matrix:
    system:
      user: {}
      kernel: {kernel: yes, buffers: cpu, switches: cpu-wide}
  expect:
    trace:

- name: interrupt-flags
  about: A branch with interrupts disabled is printed with (D), and a change of that with (t).
  source: sim-pt
  program: syscall
  kernel: yes
  events: yes
  via: text
  itrace: b
  expect:
    trace:

- name: graph-function
  about: With --graph-function, a call trace has just those functions and their callees.
  source: sim-pt
  style: call-trace
  graph-function: f,f10,f1,f3
  matrix:
    program:
      apart: call4 call1 call4 call3 call4 ; call2 call2 ; call4 ; call4 ; nop
      twice: call4 call1 call1 call4 ; call2 ; nop ; nop ; nop
  expect:
    call-trace:
