# SPDX-License-Identifier: GPL-2.0-only
#
# How `perf record` sets Intel PT up, after perf-intel-pt(1) and perf-record(1), and what it copies.

- name: terms
  about: perf asks for the defaults that the CPU allows, changed by just the terms given.
  source: vpmu-tape
  pinned: aux-buffer
  record: --per-thread
  matrix:
    with:
      all:
        record: -e intel_pt/branch=0,ptw,fup_on_ptw,pwr_evt,event,notnt,mtc_period=9/u
        config: pt,tsc,mtc,psb_period=3,ptw,fup_on_ptw,pwr_evt,event,notnt,mtc_period=9
      forced:
        record: -e intel_pt/pt=0/u -m ,2
        warns: forcing pt=1
        buffer-kib: 8
      broadwell: {record: -e intel_pt//u, cpu-model: broadwell, config: 'pt,branch,tsc'}
      odd:
        record: -e intel_pt//u
        cpu-model: odd
        config: pt,branch,tsc,mtc,mtc_period=4,psb_period=2
  expect:
    setup:

- name: refused
  about: perf refuses what the CPU or the kernel cannot do, and says what they can.
  source: vpmu-tape
  pinned: wording
  record: --per-thread
  matrix:
    with:
      mtc-period: {record: -e intel_pt/mtc_period=1/u, refuses: 'mtc_period for intel_pt. Valid values are: 0,3,6,9'}
      psb-period:
        record: -e intel_pt/psb_period=3/u
        cpu-model: odd
        refuses: 'psb_period for intel_pt. Valid values are: 0-2,4-6'
      odd-mtc-period:
        record: -e intel_pt/mtc_period=5/u
        cpu-model: odd
        refuses: 'Valid values are: 0,4,6,7,9'
      cyc-thresh:
        record: -e intel_pt/cyc_thresh=1/u
        cpu-model: broadwell
        refuses: 'cyc_thresh for intel_pt. Valid values are: 0 '
      twice: {record: -e intel_pt//u -e intel_pt//u, refuses: only one intel_pt event}
      clock: {record: -e intel_pt//u -k mono, refuses: Cannot use clockid}
      small-buffer: {record: '-e intel_pt//u -m ,1', refuses: must be at least 8KiB}
      snapshot-alone: {record: -e page-faults:u -S, refuses: No AUX area tracing to snapshot}
      snapshot-size: {record: '-e intel_pt//u -S40000 -m ,8', refuses: must not be greater than}
  expect:
    setup:

- name: snapshot
  about: The buffer is as large as a snapshot needs, and perf warns of one that may hold no PSB.
  source: vpmu-tape
  pinned: aux-buffer
  record: --per-thread
  matrix:
    with:
      default: {record: -e intel_pt//u -S}
      size: {record: -e intel_pt//u -S70000, buffer-kib: 128}
      small: {record: -e intel_pt//u -S16640, buffer-kib: 32, warns: (16640) may be too small for PSB period (16384)}
      one-page:
        record: -e intel_pt//u -S -m ,1
        cpu-model: broadwell
        config: pt,branch,tsc
        buffer-kib: 4
  expect:
    setup:

- name: aux-sample
  about: Each event in the trace's group samples it, with PSBs as often as can be.
  source: vpmu-tape
  pinned: aux-buffer
  record: --per-thread
  config: pt,branch,tsc,mtc,mtc_period=3
  matrix:
    with:
      default:
        record: --aux-sample -e '{intel_pt//u,alignment-faults:u}' -e emulation-faults:u
        sample-bytes: 4096
        buffer-kib: 4
      size:
        record: --aux-sample=9000 -e '{intel_pt//u,alignment-faults:u,emulation-faults/aux-sample-size=2048/u}'
        sample-bytes: 9000 2048
        buffer-kib: 16
        warns: (2048) may be too small for PSB period (2048)
      ungrouped:
        record: -e major-faults:u -e intel_pt//u -e alignment-faults/aux-sample-size=8192/u -e emulation-faults/aux-sample-size=4096/u -e '{major-faults:u,dummy:u}'
        sample-bytes: 8192 4096
        buffer-kib: 8
      own-period:
        record: --aux-sample=8192 -m ,8 -e '{intel_pt/psb_period=1/u,alignment-faults:u}'
        config: pt,branch,tsc,mtc,mtc_period=3,psb_period=1
        sample-bytes: 8192
        buffer-kib: 32
  expect:
    setup:

- name: aux-sample-refused
  about: perf refuses to sample a trace where the kernel could not, and says why.
  source: vpmu-tape
  pinned: wording
  record: --per-thread
  matrix:
    with:
      alone: {record: --aux-sample -e intel_pt//u, refuses: plus other events}
      no-trace: {record: --aux-sample -e page-faults:u, refuses: No AUX area event to sample}
      term-without-trace: {record: -e page-faults/aux-sample-size=4096/u, refuses: No AUX area event to sample}
      itself: {record: -e intel_pt/aux-sample-size=4096/u, refuses: Cannot add AUX area sampling to}
      number: {record: --aux-sample=4k -e intel_pt//u, refuses: Bad AUX area sampling option}
      too-big: {record: "--aux-sample=70000 -e '{intel_pt//u,page-faults:u}'", refuses: too big}
      buffer: {record: "--aux-sample=9000 -m ,2 -e '{intel_pt//u,page-faults:u}'", refuses: must not be greater than}
      leader: {record: -e page-faults/aux-sample-size=4096/u -e intel_pt//u, refuses: to a group leader}
      other-group:
        record: -e intel_pt//u -e '{major-faults:u,page-faults/aux-sample-size=4096/u}'
        refuses: group leader is not an AUX area event
      snapshot: {record: "-S --aux-sample -e '{intel_pt//u,page-faults:u}'", refuses: cannot be used together}
  expect:
    setup:

# The program has: first 0x1100/0x40, twin 0x1200/0x20, twin 0x1300/0x30, last 0x1400/0x10.
# The kernel has, from 0xffffffff81001000: first 0x40, a local twin 0x20, a global twin 0x30,
# last 0x10; and in a module, from 0xffffffffc0001000: in_module 0x100, endless.
- name: filter
  about: An address filter's symbols are turned into offsets and sizes, for the kernel and the file.
  source: vpmu-tape
  record: --per-thread -e intel_pt//u --filter
  matrix:
    with:
      functions:
        record: "'filter first @ program, tracestop twin #2 @ program'"
        filter: filter 0x1100/0x40@PROGRAM,stop 0x1300/0x30@PROGRAM
        needs: numbered-symbols
      ranges:
        record: "'filter twin #1 / last #g @ program stop first / 0x18 @ program'"
        filter: filter 0x1200/0x210@PROGRAM,stop 0x1100/0x18@PROGRAM
        needs: numbered-symbols
      points:
        record: "'start first @ program stop 0x1234 @ program'"
        filter: start 0x1100@PROGRAM,stop 0x1234@PROGRAM
      whole:
        record: "'filter * @ program, filter 0x1180 / last @ program'"
        filter: filter 0x0/SIZE@PROGRAM,filter 0x1180/0x290@PROGRAM
      kernel:
        record: "'filter twin #1, filter twin #G'"
        filter: filter 0xffffffff81001040/0x20,filter 0xffffffff81001060/0x30
      kernel-ranges:
        record: "'filter first / last tracestop in_module'"
        filter: filter 0xffffffff81001000/0xa0,stop 0xffffffffc0001000/0x100
      comma:
        record: "'filter first , filter last'"
        filter: filter 0xffffffff81001000/0x40,filter 0xffffffff81001090/0x10
      kernel-whole:
        record: "'filter * start endless'"
        filter: filter 0xffffffff81000000/0x3f003000,start 0xffffffffc0001100
  expect:
    setup:

- name: filter-refused
  about: An address filter that cannot be resolved is refused, with the reason.
  source: vpmu-tape
  pinned: wording
  record: --per-thread -e intel_pt//u --filter
  matrix:
    with:
      action: {record: "'watch first @ program'", refuses: Failed to parse address filter}
      no-start: {record: "'filter'", refuses: Failed to parse address filter}
      bad-number: {record: "'filter 0x10z'", refuses: Failed to parse address filter}
      no-size: {record: "'filter first /'", refuses: Failed to parse address filter}
      no-file: {record: "'filter first @'", refuses: Failed to parse address filter}
      bad-count: {record: "'filter twin #x @ program'", refuses: Failed to parse address filter}
      missing-file: {record: "'filter first @ nowhere'", refuses: File 'nowhere' not found}
      kernel-end: {record: "'filter first / nowhere'", refuses: Symbol 'nowhere' not found}
      kernel-backwards: {record: "'filter last / first'", refuses: Symbol 'first' (0xffffffff81001000) comes before 'last'}
      unknown-end: {record: "'filter first / nowhere @ program'", refuses: Symbol 'nowhere' not found}
      too-many: {record: "'stop 1, stop 2, stop 3'", refuses: (3) exceeds maximum (2)}
      unknown: {record: "'filter nowhere @ program'", refuses: Symbol 'nowhere' not found}
      third: {record: "'filter twin #3 @ program'", refuses: (N=3) of symbol 'twin' not found}
      twins:
        record: "'filter twin @ program'"
        refuses: "#1 0x1200 g twin #2 0x1300 g twin which is near last Disambiguate"
      backwards:
        record: "'filter last / first @ program'"
        refuses: Symbol 'first' (0x1100) comes before 'last' (0x1400)
      kernel-twins:
        record: "'filter twin'"
        refuses: "#1 0xffffffff81001040 t twin which is near twin_alias #2 0xffffffff81001060 T twin which is near last"
      kernel-variable: {record: "'filter variable #g'", refuses: Global symbol 'variable' not found}
      kernel-endless: {record: "'filter endless'", refuses: Cannot determine size of symbol 'endless'}
  expect:
    setup:

- name: copy
  about: Each byte of trace is copied once, also across the end of the buffer.
  source: vpmu-tape
  record: -e intel_pt//u -m ,2
  bursts: 5000 5003 8192 1 6381
  matrix:
    target:
      thread: {record: --per-thread}
      cpu: {}
  expect:
    copy:

- name: copy-snapshots
  about: A snapshot holds the latest trace, and the trace goes on after it.
  source: vpmu-tape
  record: -e intel_pt//u
  matrix:
    size: &snapshots
      buffer: {record: '-S -m ,4', snapshot-bytes: 16384, bursts: 3000 2001 9000 4000 40000}
      part: {record: '-S3000 -m ,4 --per-thread', snapshot-bytes: 3000, bursts: 1000 5000 11000 500}
      large: {record: '-S200000 --per-thread', snapshot-bytes: 200000, bursts: 1000 5000 300000 220000}
      large-wrapped: {record: '-S200000 --per-thread', snapshot-bytes: 200000, bursts: 270000 9}
  expect:
    copy:

- name: copy-snapshots-pinned
  about: A snapshot holds only new trace until perf takes the buffer to have wrapped.
  source: vpmu-tape
  pinned: aux-buffer
  record: -e intel_pt//u
  matrix:
    size: *snapshots
  expect:
    copy:

- name: hybrid
  about: With two kinds of core, a trace is set up and copied as with one.
  source: vpmu-tape
  cpu-model: hybrid
  record: -e intel_pt//u -m ,2
  buffer-kib: 8
  bursts: 5000 5003
  matrix:
    target:
      thread: {record: --per-thread}
      cpus: {}
  expect:
    setup:
    copy:

# The mock takes a branch stack for any event that gives no sample, and allows 50 samples a second.
- name: beside
  about: An event beside the trace gets the branch stack and the frequency that the flags and its terms ask for.
  source: vpmu-tape
  record: --per-thread -e intel_pt//u
  matrix:
    with:
      branches: {record: "-e alignment-faults:u -e emulation-faults/branch_type=no/u -e dummy:u -j any_call,u", branch-types: "0x11"}
      branch-term: {record: -e alignment-faults/branch_type=any_ret/u -e emulation-faults:u, branch-types: "0x20"}
      default-frequency: {record: -e page-faults:u, frequency: 50}
      too-often: {record: -e page-faults:u -F 51, frequency: 50}
      just-allowed: {record: -e page-faults:u -F 50 --strict-freq, frequency: 50}
      strict: {record: -e page-faults:u -F 51 --strict-freq, refuses: (50 Hz) exceeded}
  expect:
    setup:

- name: sizes
  about: Without privilege, both buffers are small by default, so that together they can be locked.
  source: vpmu-tape
  record: --per-thread
  matrix:
    with:
      privileged: {record: -e intel_pt//u, ring-kib: 512}
      privileged-snapshot: {record: -e intel_pt//u -S70000, buffer-kib: 128, ring-kib: 512}
      user: {privileged: no, record: -e intel_pt//u, buffer-kib: 128, ring-kib: 256}
      user-ring: {privileged: no, record: -e intel_pt//u -m 8, buffer-kib: 128, ring-kib: 32}
      user-aux: {privileged: no, record: '-e intel_pt//u -S -m ,16', buffer-kib: 64, ring-kib: 512}
      user-snapshot: {privileged: no, record: -e intel_pt//u -S, buffer-kib: 128, ring-kib: 256}
      user-snapshot-size: {privileged: no, record: -e intel_pt//u -S40000, buffer-kib: 64, ring-kib: 256}
      user-samples:
        privileged: no
        record: --aux-sample=8192 -e '{intel_pt//u,alignment-faults:u}'
        config: pt,branch,tsc,mtc,mtc_period=3
        sample-bytes: 8192
        buffer-kib: 8
        ring-kib: 256
  expect:
    setup:
