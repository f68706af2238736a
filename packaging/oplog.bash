# Completion for oplog's programs. Options and commands come from their own help.
# shellcheck shell=bash

_oplog_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Succeeds if the option is one with a fixed or a known set of values.
_oplog_value() {
    case $2 in
    --keep) _oplog_offer "both first last" "$3" ;;
    --values) _oplog_offer "full summary none" "$3" ;;
    --weight) _oplog_offer "time peak end" "$3" ;;
    --phase) _oplog_offer "forward backward updater score inference" "$3" ;;
    --format) _oplog_offer "$("$1" --help | sed -n '/^Formats:/,/^$/s/^  \([a-z]*\) .*/\1/p')" "$3" ;;
    --check) [[ $1 == *oplog-replay ]] && _oplog_offer "repeat layout precision threads unwritten" "$3" ;;
    -p | --pid) _oplog_offer "$(ps -C java -o pid=)" "$3" ;;
    *) return 1 ;;
    esac
}

# The options in a help text on standard input: those at the start of a line.
_oplog_options() {
    sed -En 's/^ +(-[a-z], )?(--[a-z][a-z-]*).*/\2/p'
}

_oplog_shell() {
    local commands word
    commands=$("$1" help | sed -n 's/^\([a-z][a-z]*\)  .*/\1/p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        grep -qxF -- "$word" <<<"$commands" || continue
        [[ $2 != -* ]] || _oplog_offer "$("$1" help "$word" | _oplog_options)" "$2"
        [[ $word != help ]] || _oplog_offer "$commands" "$2"
        return
    done
    _oplog_offer "$commands $("$1" --help | _oplog_options)" "$2"
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
}

# Where it offers nothing, bash offers files.
_oplog() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 at
    COMPREPLY=()
    for ((at = 1; at < COMP_CWORD; at++)); do
        [[ ${COMP_WORDS[at]} == -- && $program == *oplog-bpf ]] || continue
        declare -F _command_offset >/dev/null && _command_offset $((at + 1))
        return
    done
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    if _oplog_value "$program" "$previous" "${current#=}"; then
        return
    elif [[ ${program##*/} == oplog ]]; then
        _oplog_shell "$program" "$current"
    elif [[ $current == -* ]]; then
        _oplog_offer "$("$program" --help | _oplog_options)" "$current"
    fi
}

complete -o default -F _oplog oplog oplog-bpf oplog-index oplog-export oplog-compare oplog-replay
