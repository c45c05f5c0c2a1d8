# SPDX-License-Identifier: GPL-2.0-only
#
# Whole programs under qemu-user: this machine's own, and those of workloads/programs/.
# The last case has the least that it takes to show a defect which they have found.

- name: system
  about: Each branch of one of this machine's programs is decoded, in all its threads and processes.
  source: sim-program
  cpus: 2
  matrix:
    program:
      pipeline: {command: "sh -c 'seq 500 | sort -r | wc -l'", uses: seq sort wc}
      compressor: {command: "xz -0 -T3 --block-size=256 -c /etc/passwd"}
      perl: {command: "perl -MFcntl -e 'print O_RDWR'"}
      python: {command: "python3 -I -S -c 'print(1)'"}
  expect:
    decoding:

- name: own
  about: Threads, children and signal handlers are decoded, and on arm64 authenticated returns.
  source: sim-program
  cpus: 3
  matrix:
    command: [threads, family, handlers]
    unit:
      pt: {trace: pt}
      pt-tsc: {trace: pt, timing: tsc}
      pt-cyc: {trace: pt, timing: cyc}
      etm: {trace: etm}
      ete: {trace: ete, timing: dense}
  expect:
    decoding:

- name: libraries
  about: A library that takes the place of another is decoded with its own code.
  source: sim-program
  command: libraries
  trace: pt
  expect:
    decoding:

- name: compiler
  about: CoreSight's trace goes on right after code that is in no file.
  source: sim-program
  command: compiler
  trace: etm
  expect:
    decoding:

- name: replaced-code
  about: Code that is unmapped later is still decoded where it has run.
  source: [sim-pt, sim-etm]
  full: yes
  program: call1 loop3( nop ) ; nop
  code: replaced
  buffers: cpu
  timed: yes
  itrace: b
  expect:
    trace:
