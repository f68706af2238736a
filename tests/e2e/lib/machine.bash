# What some tests need of the machine: other JDKs, namespaces and a terminal. Load `common` first.
# shellcheck shell=bash disable=SC2034,SC2154 # variables pass between bats and the tests

OS_RELEASE=/proc/sys/kernel/osrelease

# COVERED FILE TARGET COMMAND...: runs a command, as root, for which FILE stands in TARGET's place.
# shellcheck disable=SC2016 # the inner shell expands them
COVERED=("${AS_ROOT[@]}" unshare --mount --propagation private
    sh -c 'mount --bind "$1" "$2" && shift 2 && exec "$@"' -)

# use_jdk VERSION: sets JVM and JDK_BIN, or skips the test. ND4J M2 needs Java 11.
use_jdk() {
    local java
    java=$("$REPO/scripts/find-jdk" "$1") ||
        skip "needs JDK $1, which 'scripts/install-jdks $1' installs"
    JDK_BIN=${java%/*}
    if (($1 == 8)); then use M1.1 "$java"; else use M2.1 "$java"; fi
}

need_namespaces() {
    "${AS_ROOT[@]}" unshare --mount --pid --fork --mount-proc true ||
        skip "needs mount and PID namespaces"
}

# on_terminal NAME COMMAND_LINE [WRAPPER...]: like `start`, in a new terminal, on which `tell` types.
on_terminal() {
    start "$1" "${@:3}" env SHELL=/bin/sh script --quiet --return --flush --command "$2" /dev/null
}

type_ctrl_c() {
    printf '\003' >&"${INPUTS[$1]}"
}

# The log holds Counter's twelve ops and nothing else, each with a whole stack.
assert_counter() {
    assert_exit "$1" 0
    assert_complete "$1"
    assert_equal "$(ops "$1" '[length, [.[2, 5, 8, 11].outputs[0].values[]]]')" \
        '[12,[-1000,-2000,-3000,-4000]]'
    assert_equal "$(ops "$1" 'map([.caller.line, .stack[-1].method, .stack_cut]) | unique')" \
        "[[$(line_of Counter sumNumber),\"main\",null]]"
}

# assert_totals NAME JSON: the log holds these results of Prompted's, and nothing else.
assert_totals() {
    assert_complete "$1"
    assert_equal "$(ops "$1" 'map(.outputs[0].values[])')" "$2"
    assert_equal "$(ops "$1" 'map(.caller.line) | unique')" "[$(line_of Prompted addi)]"
}

# verdicts NAME: the first two words of each line that `oplog-bpf --check` printed.
verdicts() {
    awk '{ sub(/:$/, "", $2); printf "%s%s %s", (NR > 1 ? ", " : ""), $1, $2 }' "$1.out"
}

# assert_interruptible NAME: a Prompted on a terminal adds 20 and 22, and then dies of Ctrl-C.
assert_interruptible() {
    tell "$1" "20 22"
    await "$1.out" "total 42"
    type_ctrl_c "$1"
    eventually has_ended "$1"
    finish "$1"
    assert_exit "$1" $((128 + $(kill -l INT)))
}
