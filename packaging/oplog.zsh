#compdef oplog oplog-bpf oplog-index oplog-export oplog-compare oplog-replay
# Completion for oplog's five programs. Options and commands come from their own help.

local program=${~words[1]} line word help
local -a specs commands match mbegin mend
local -i at

if [[ $service == oplog ]]; then
    for line in ${(f)"$(_call_program commands ${(q)program} help)"}; do
        [[ $line =~ '^([a-z]+)  +(.*)' ]] && commands+=("$match[1]:$match[2]")
    done
    for ((at = 2; at < CURRENT; at++)); do
        (($commands[(I)${(b)words[at]}:*])) || continue
        word=$words[at]
        shift $((at - 1)) words
        ((CURRENT -= at - 1))
        break
    done
fi

[[ -n $word ]] && help="help $word" || help=--help
for line in ${(f)"$(_call_program options ${(q)program} $help)"}; do
    [[ $line =~ '^ +((-[a-z]), )?(--[a-z-]+)([= ]([^ ]+))?  +(.*)' ]] || continue
    local short=$match[2] long=$match[3] value=${match[5]//:/ } text=${match[6]//[][]/} action=' '
    case $long:$value in
    --format:*) action="(${(f)"$($program --help | sed -n '/^Formats:/,/^$/s/^  \([a-z]*\) .*/\1/p')"})" ;;
    *\|*) action="(${value//|/ })" ;;
    *:PHASE) action="(forward backward updater score inference)" ;;
    *:PID) action=_pids ;;
    *:(FILE|PATH|DIR)) action=_files ;;
    esac
    specs+=("*$long${value:+=}[$text]${value:+:$value:$action}")
    [[ -n $short ]] && specs+=("*${short}[$text]${value:+:$value:$action}")
done

case $service:$word in
oplog-bpf:) _arguments -S $specs '*::command:_normal' ;;
oplog:help) _describe command commands ;;
oplog:) _arguments $specs '*: : _alternative "files:log:_files" "commands:command:{_describe command commands}"' ;;
*) _arguments $specs '*:file:_files' ;;
esac
