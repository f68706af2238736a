# What the end-to-end tests share. `make test` sets PROGRAMS, JAVA, RELEASE, ALL_JARS, ALL_CLASSES
# and RECORDINGS.
# shellcheck shell=bash disable=SC2034,SC2154 # variables pass between bats and the tests

bats_require_minimum_version 1.5.0

LIB=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
REPO=${LIB%/tests/e2e/lib}
[[ $PATH == *"$PROGRAMS":* ]] || PATH=$PROGRAMS:$PATH
# Debian's NumPy is for Debian's Python, which may not be the first on PATH.
PYTHON=/usr/bin/python3
export PYTHONPATH=$LIB PYTHONDONTWRITEBYTECODE=1
TIME_LIMIT=(timeout --foreground --kill-after=5 120)
AS_ROOT=()
((EUID == 0)) || AS_ROOT=(sudo --non-interactive)

# With more threads, two runs may add in different orders.
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
export LC_ALL=C.UTF-8

RELEASES=(beta6 beta7 M1.1 M2 M2.1)

# use RELEASE [JAVA]: sets the JVM that later commands run, and its JARS, CLASSES and CLASS_PATH.
# RELEASE may name another build of the native library, as M2.1-avx2 does.
use() {
    JARS=$ALL_JARS/${1%%-*} CLASSES=$ALL_CLASSES/${1%%-*}
    CLASS_PATH="$JARS/*:$CLASSES"
    [[ $1 != *-* ]] || CLASS_PATH="$ALL_JARS/$1/*:$CLASS_PATH"
    JVM=("${2:-$JAVA}" -cp "$CLASS_PATH")
    # These take two thirds off a short run's CPU time. Suites that they bear on do without.
    [[ -z ${PLAIN_JVM-} ]] || return 0
    [[ ${BOTH_COMPILERS-} ]] || JVM+=(-XX:TieredStopAtLevel=1)
    JVM+=(-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote)
    # JavaCPP would read /proc at each allocation.
    JVM+=(-Dorg.bytedeco.javacpp.maxphysicalbytes=0)
    [[ $# == 1 && -e $ALL_CLASSES/$1.jsa ]] || return 0
    JVM+=("-XX:SharedArchiveFile=$ALL_CLASSES/$1.jsa")
    JVM+=(-XX:+IgnoreUnrecognizedVMOptions -XX:ArchiveRelocationMode=0 -XX:C1MaxInlineLevel=2)
}

use "${RELEASE:?}"

can_record() {
    "${AS_ROOT[@]}" true 2>/dev/null
}

need_root() {
    can_record || skip "needs root, or sudo"
}

# Logs and outputs are in the file's own folder, where its tests can share them.
setup() {
    need_root
    cd "$BATS_FILE_TMPDIR" || return
}

teardown() {
    end_background
}

# For setup_file, in which bats cannot skip: runs a function if the tests will not be skipped.
prepare() {
    cd "$BATS_FILE_TMPDIR" || return
    if can_record; then "$@"; fi
}

# capture NAME COMMAND...: keeps NAME.out, NAME.err and NAME.status.
capture() {
    local name=$1 code=0
    shift
    "${TIME_LIMIT[@]}" "$@" >"$name.out" 2>"$name.err" || code=$?
    echo "$code" >"$name.status"
}

# record NAME [OPTION...] -- JAVA_ARGUMENT...: captures a JVM, recorded into NAME.db.
record() {
    local name=$1 options=()
    shift
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    capture "$name" oplog-bpf -o "$name.db" "${options[@]}" -- "${JVM[@]}" "${@:2}"
}

# record_once NAME JAVA_ARGUMENT...: like `record`, with sources, but suites that ask for the same
# run share its files, and so must not change them. A program that writes it.seen leaves NAME.seen.
record_once() {
    local folder file
    folder=$RECORDINGS/$(md5sum <<<"$OMP_NUM_THREADS ${JVM[*]} ${*:2}" | cut -c -32)
    mkdir -p "$folder"
    (
        cd "$folder" && flock 9 || exit
        [[ -e it.status ]] || record it --source "$REPO/tests/java" -- "${@:2}" 9>&-
    ) 9>"$folder.lock"
    for file in "$folder"/it.*; do ln -f "$file" "$1.${file##*.}"; done
}

# judge NAME [OPTION]: compares NAME.seen, from a program in tests/java/witness, with NAME.db.
# Keeps NAME.report.
judge() {
    "${TIME_LIMIT[@]}" "$PYTHON" "$LIB/check_witness.py" "$1.seen" \
        <(oplog-export --format jsonl "$1.db") "${@:2}" >"$1.report" 2>&1
}

# in_pairs FUNCTION ITEM...: calls it with each item, two at a time, and each in a subshell.
# The tests that read what it leaves will show any failure.
in_pairs() {
    local items=("${@:2}") lane at lanes=()
    for lane in 0 1; do
        for ((at = lane; at < ${#items[@]}; at += 2)); do
            ("$1" "${items[at]}") || true
        done 3>&- &
        lanes+=($!)
    done
    wait "${lanes[@]}"
}

# start NAME COMMAND...: runs it in the background, with NAME.out and NAME.err, until `finish`.
# Its input is what `tell` sends. A shell's background jobs would ignore SIGINT.
start() {
    local name=$1 input
    shift
    mkfifo "$name.in"
    (
        for input in "${INPUTS[@]}"; do exec {input}>&-; done
        exec env --default-signal=INT "$@" >"$name.out" 2>"$name.err" <"$name.in" 3>&-
    ) &
    exec {input}>"$name.in"
    declare -gA PIDS INPUTS
    PIDS[$name]=$! INPUTS[$name]=$input
}

tell() {
    echo "$2" >&"${INPUTS[$1]}"
}

signal() {
    "${AS_ROOT[@]}" kill "-$2" "${PIDS[$1]}"
}

# finish NAME: ends its input, waits for it to end, and keeps NAME.status.
finish() {
    local input=${INPUTS[$1]} code=0
    exec {input}>&-
    eventually has_ended "$1" || signal "$1" KILL
    wait "${PIDS[$1]}" || code=$?
    echo "$code" >"$1.status"
    unset "PIDS[$1]" "INPUTS[$1]"
}

has_ended() {
    [[ ! -e /proc/${PIDS[$1]} ]]
}

end_background() {
    local name
    for name in "${!PIDS[@]}"; do
        has_ended "$name" || signal "$name" TERM || true
        finish "$name" || signal "$name" KILL
    done
}

# attach NAME JVM_NAME [OPTION...]: starts recording a started JVM into NAME.db.
attach() {
    start "$1" "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o "$1.db" "${@:3}" -p "${PIDS[$2]}"
    await "$1.err" recording
}

# In a launch the recorder is not the process that was started, but it alone has the log open.
recorder_of() {
    local pid
    for pid in $(pgrep --exact oplog-bpf); do
        "${AS_ROOT[@]}" find "/proc/$pid/fd" -lname "$(realpath "$1.db")" 2>/dev/null |
            grep -q . && echo "$pid"
    done
    true
}

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for: $*" && return 1; }
        sleep 0.1
    done
}

# await FILE TEXT
await() {
    eventually grep -qsF -- "$2" "$1" || { cat "${1%.*}".{out,err} && return 1; }
}

# ops NAME FILTER: a jq filter's view of the list of NAME.db's ops.
ops() {
    oplog-export --format jsonl "$1.db" | jq --slurp --compact-output --raw-output "$2"
}

sql() {
    sqlite3 -readonly "$1.db" "$2"
}

# line_of PROGRAM TEXT: the number of the line of a Java program that holds the text.
line_of() {
    grep -nF -- "$2" "$REPO"/tests/java/*/"$1.java" | cut -d: -f1
}

assert_empty() {
    [[ -z $1 ]] || { printf 'got: %s\nexpected nothing\n' "$1" && return 1; }
}

# Two commands that both fail print the same, so nothing is equal to nothing.
assert_equal() {
    [[ -n $2 ]] || { printf 'got: %s\nand the expected value is empty\n' "$1" && return 1; }
    [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && return 1; }
}

assert_contains() {
    [[ -n $2 && $1 == *"$2"* ]] || { printf '"%s" is not in:\n%s\n' "$2" "$1" && return 1; }
}

assert_exit() {
    assert_equal "exit $(<"$1.status")" "exit $2" || { cat "$1.err" && return 1; }
}

# The log has every op from the first, and both it and the recorder say that nothing was lost.
assert_complete() {
    assert_contains "$(<"$1.err")" "nothing lost"
    assert_empty "$(sql "$1" 'SELECT * FROM loss')"
    assert_equal "$(sql "$1" 'SELECT min(id), max(id) + 1 - count(*), max(partial) FROM op')" "0|0|0"
}

# assert_awkward NAME [STRING_OPS]: the report on witness.Awkward shows every op, and no difference.
assert_awkward() {
    assert_exit "$1" 0
    assert_equal "$(<"$1.report")" "$(
        printf '%s: %s ops agree\n' types 26 strings "${2:-3}" views 60 scalars 4 empty 4 \
            in-place 3 matmul 2 arguments 3 entries 31 thread 1 lambdas 3 deep 1 cut 1 thrown 1 large 2
        echo "surplus: 0 ops"
    )"
}

# assert_library NAME RELEASE BUILD
assert_library() {
    assert_equal "$(sql "$1" "SELECT release, value FROM process, environment
                              WHERE name = 'build'")" "1.0.0-$2|$3"
}

# assert_refused NAME PROGRAM TEXT: exit status 2, and only one line, which holds the text.
assert_refused() {
    assert_exit "$1" 2
    assert_contains "$(<"$1.err")" "$3"
    assert_equal "$(cut -d' ' -f1 "$1.err")" "$2:"
    assert_empty "$(<"$1.out")"
}

# assert_same_fault NAME: the log has the signal, address and instruction of HotSpot's own report.
assert_same_fault() {
    local report fault='map(select(.status == "crashed"))[].snapshots[]'
    report=$(<"$(grep -o '/.*hs_err_pid[0-9]*.log' "$1.out")")
    [[ $report =~ siginfo:\ si_signo:\ [0-9]+\ \(([A-Z]+)\)[^$'\n']*si_addr:\ 0x0*([0-9a-f]+) ]]
    assert_equal "$(ops "$1" "$fault"' | "\(.kind) \(.signal) \(.address)"')" \
        "crash ${BASH_REMATCH[1]} 0x${BASH_REMATCH[2]}"
    assert_contains "$report" "# C  $(ops "$1" "$fault"'.native[0] | "[\(.library)+\(.address)]"')"
}
