# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# bash completion for perfvet. It asks the program for all that it offers: commands and options
# come from --help, and the names of cases from `perfvet list`.

_perfvet_offer() {
	mapfile -t COMPREPLY < <(awk -v start="$cur" 'substr($0, 1, length(start)) == start' | sort -u)
}

# The cases that the command line would choose from.
_perfvet_cases() {
	local i options=()

	for ((i = 2; i < ${#words[@]}; i++)); do
		case ${words[i]} in
		--full | --cases=?* | --kernel=?*) options+=("${words[i]}") ;;
		--cases | --kernel) options+=("${words[i]}" "${words[i + 1]/#\~/$HOME}") ;;
		esac
	done
	"$program" list "${options[@]}" 2>/dev/null
}

# Completes what --help calls $1.
_perfvet_value() {
	case $1 in
	*DEFECT*) _perfvet_offer < <(_perfvet_cases && "$program" list --defects --full) ;;
	*GLOB*) _perfvet_offer < <(_perfvet_cases) ;;
	SOURCE) _perfvet_offer < <(_perfvet_cases | cut -d. -f2) ;;
	DIR) _filedir -d ;;
	COMMAND) _perfvet_offer < <(compgen -c -- "$cur") ;;
	*DIR* | *FILE* | IMAGE | *PATH* | *WORKLOAD*) _filedir ;;
	esac
}

_perfvet() {
	local cur prev words cword help value program=${1/#\~/$HOME}

	_init_completion -s || return
	if ((cword == 1)); then
		_perfvet_offer < <("$program" --help | awk '/^Examples/ { exit } /^  [a-z]/ { print $1 }'
			printf '%s\n' --help --version)
		return
	fi
	help=$("$program" "${words[1]}" --help 2>/dev/null) || return
	value=$(awk -F '[ =]+' -v start="  $prev=" 'index($0, start) == 1 { print $3 }' <<<"$help")
	if [[ $value ]]; then
		_perfvet_value "$value"
	elif [[ $cur == -* ]]; then
		_perfvet_offer < <(sed -En 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")
	else
		_perfvet_value "$(sed -n 's/^  perfvet [a-z-]* \[OPTION[^]]*\]//p' <<<"$help")"
	fi
}

complete -F _perfvet perfvet
