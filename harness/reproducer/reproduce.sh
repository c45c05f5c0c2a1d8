#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: PERF=/path/to/perf sh reproduce.sh
# Exits with 1 if that perf has the fault that README describes, with 0 if it
# has not, and with 125 if that cannot be told. So `git bisect run` can use it.

PERF=${PERF:-perf}
case $PERF in /*) ;; */*) PERF=$PWD/$PERF ;; esac
case $0 in */*) CDPATH='' cd -- "${0%/*}" || exit 125 ;; esac
export HOME="$PWD" PERF_CONFIG=/dev/null LC_ALL=C DEBUGINFOD_URLS=
# shellcheck disable=SC3045 # dash, bash and busybox all limit the CPU time so
ulimit -t 20
set -f

# Prints its arguments, and exits with the first.
finish() {
	status=$1
	shift
	printf '%s\n' "$@"
	exit "$status"
}

# Whether the line $2 has all the words of $1, in that order. Punctuation only
# parts words, "branches:" also stands for "branches:u:", and A..B: for a time
# in that range.
has() {
	IFS=" 	|,()/" words=$1
	# shellcheck disable=SC2086
	set -- $2
	for word in $words; do
		unset IFS
		while [ -n "$word" ]; do
			[ $# = 0 ] && return 1
			case $word in
			"$1") word= ;;
			*..*:) within "${word%..*}" "${1%:}" "${word#*..}" && word= ;;
			*:) case $1 in "$word"*:) word= ;; esac ;;
			esac
			shift
		done
	done
	unset IFS
}

within() {
	set -- "$1" "$2" "${3%:}"
	[ "${1%.*}${1#*.}" -le "${2%.*}${2#*.}" ] && [ "${2%.*}${2#*.}" -le "${3%.*}${3#*.}" ]
} 2>/dev/null

# Whether some line of $output has the words $1.
shows() {
	printf '%s\n' "${output-}" | {
		while read -r line; do has "$1" "$line" && exit; done
		exit 1
	}
}

some_line() { shows "$1" || finish 1 "No line of perf's has these words: $1"; }
no_line() { ! shows "$1" || finish 1 "A line of perf's has these words: $1"; }

# Compares the lines that have the words $2 with the file $1, where a line that
# starts with "?" may be left out, and "..." ends the comparison.
compare() {
	number=0 wanted=true
	while IFS= read -r line; do
		case $line in
		'' | '#'*) continue ;;
		'perf failed'*) wanted=true ;;
		'	'*) ;; # a caller goes with its sample
		*) has "$2" "$line" && wanted=true || wanted=false ;;
		esac
		"$wanted" || continue
		number=$((number + 1))
		while read -r want <&3 || want="(no more lines)"; do
			[ "$want" = ... ] && exit 0
			has "${want#\?}" "$line" && continue 2
			[ "${want#\?}" = "$want" ] && break
		done
		finish 1 "Line $number is wrong." "  expected: $want" "  got:      $line"
	done
	while read -r want <&3; do
		[ "${want#\?}" != "$want" ] || [ "$want" = ... ] ||
			finish 1 "The output ends after $number lines." "  expected: $want"
	done
} 3<"$1"

"$PERF" version >/dev/null || finish 125 "$PERF does not run; name one in \$PERF."

