# SPDX-License-Identifier: GPL-2.0-only
#
# Whole programs under qemu-user: this machine's own, and those of workloads/programs/.

- name: system
  about: Each branch of one of this machine's programs is decoded, in all its threads and processes.
  source: sim-program
  cpus: 2
  matrix:
    program:
      pipeline: {command: "sh -c 'seq 500 | sort -r | wc -l'", uses: seq sort wc}
      compressor: {command: "xz -0 -T3 --block-size=4KiB -c /bin/true"}
      perl: {command: "perl -MPOSIX -e 'print floor(2.5)'"}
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
