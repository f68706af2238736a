#!/usr/bin/env bats
# Nonsense in the target. Each test attaches to the one JVM, which must outlive them all.

load ../lib/common
load ../lib/machine

# The ring is mapped twice, and counts for 128 MiB of this.
MOST_MIB=300

start_jvm() {
    mkfifo words
    # With its own input open for writing too, it sees no end of that between the tests.
    "${JVM[@]}" Nonsense <>words >jvm.out 2>jvm.err 3>&- &
    export JVM_PID=$!
    plant op map:planted
}

setup_file() {
    prepare start_jvm
}

teardown_file() {
    [[ ! ${JVM_PID-} ]] || kill "$JVM_PID"
}

teardown() {
    end_background
    can_record || return 0
    "${AS_ROOT[@]}" rm -f "/tmp/perf-$JVM_PID.map" it.*
    for name in lib*.so; do [[ ! -e $name ]] || mv "$name" planted; done
    plant mend
}

# plant WORD...: has the JVM do what they say, and waits for that.
plant() {
    local before
    before=$(grep -c '^done' jvm.out) || true
    echo "$@" >words
    await jvm.out "done $((before + $#))."
}

# begin [OPTION...]: attaches, through the command in THROUGH if there is one.
begin() {
    "${AS_ROOT[@]}" rm -f it.*
    start it "${THROUGH[@]:-env}" "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o it.db "$@" -p "$JVM_PID"
    await it.err "recording pid"
}

has_sound_op() {
    [[ $(sql it "SELECT 1 FROM OpLogEvent WHERE outputs ->> '\$[0].shape' = '[2]'
                 AND id = (SELECT max(id) FROM op) AND outputs ->> '\$[0].max' = 7") ]]
}

# The recorder is still sound and small, and ends well.
conclude() {
    local recorder peak
    plant op
    eventually has_sound_op
    recorder=$(pgrep --parent "${PIDS[it]}" || echo "${PIDS[it]}")
    peak=$(awk '$1 == "VmHWM:" { print int($2 / 1024) }' "/proc/$recorder/status")
    signal it INT
    finish it
    assert_exit it 0
    ((peak < MOST_MIB)) || { echo "the recorder took $peak MiB" && return 1; }
}

# What became of the array of each op but the last, going in and coming out.
fates() {
    ops it '.[:-1] | map([.inputs[0], .outputs[0]] | map(.missing // (.values | unique)) | unique[]) |
        map(tostring) | join(" ")'
}

# repeated COUNT WORD
repeated() {
    yes "$2" | head -n "$1" | paste -sd' '
}

@test "wild pointers are unreadable, and are counted as lost" {
    begin
    plant pointers
    conclude
    assert_equal "$(fates)" "$(repeated 7 unreadable)"
    assert_equal "$(sql it 'SELECT kind, count FROM loss')" "arrays|14"
}

@test "rank 32 is recorded, absurd shapes are unreadable, and past 16 GiB is too large" {
    begin
    plant shapes
    conclude
    assert_equal "$(fates)" "[7] $(repeated 9 unreadable) too_large too_large"
    assert_equal "$(ops it 'first.inputs[0].shape | length')" 32
    run -3 oplog-compare it.db it.db
}

@test "a view that repeats a few bytes is recorded, unless it claims billions of elements" {
    begin
    plant repeats
    conclude
    assert_equal "$(fates)" "[7] too_large too_large"
    assert_equal "$(ops it 'first.inputs[0].values | length')" 1000
}

@test "many threads announce 16 GiB each" {
    begin
    plant announce:short
    conclude
    assert_equal "$(ops it '.[:-1] | [length, map(.inputs[0].missing) - ["too_large", "unreadable"]]')" \
        '[16,[]]'
}

@test "arrays in flight take at most half of the available memory" {
    need_namespaces
    echo "MemAvailable: $((100 * 1024)) kB" >meminfo
    THROUGH=("${COVERED[@]}" meminfo /proc/meminfo)
    begin --values summary
    plant zeros:51 zeros:20
    conclude
    assert_equal "$(ops it '.[:16] | map(.inputs[0].missing) | unique')" '["too_large"]'
    assert_equal "$(ops it '.[16:32] | map(.inputs[0] | .missing // .max) - ["too_large"] | unique')" '[0]'
    assert_contains "$(<it.err)" "too large"
}

@test "65,536 operands are recorded, and one more or too long an argument makes an op partial" {
    begin
    plant operands argument
    MOST_MIB=$((MOST_MIB + 64)) conclude
    assert_equal "$(sql it 'SELECT partial FROM op' | paste -sd' ')" "0 1 1 0"
    assert_equal "$(sql it 'SELECT count(content) FROM operand WHERE op = 0 AND NOT output')" $((65536 + 1))
}

@test "HotSpot's tables point at nothing, or never end" {
    for word in set:gHotSpotVMStructs:4096 set:gHotSpotVMStructEntryArrayStride:0; do
        plant mend "$word"
        begin
        conclude
        assert_contains "$(<it.err)" "its Java frames will be named from its perf map"
        assert_equal "$(sql it 'SELECT kind FROM loss')" stacks
    done
}

@test "a stack is marked as cut when HotSpot's tables give a wrong offset" {
    for word in shift:_constMethod:$((1 << 60)) shift:_constMethod_size:-30; do
        plant mend "$word"
        begin
        conclude
        assert_equal "$(ops it 'last.stack_cut')" "a frame that cannot be named"
    done
}

@test "a perf map that is junk, or a terabyte long, names nothing" {
    begin --perf-map
    printf 'ffffffffffffffff 10 a.b()\n0 0\n\0\377 x\n10 -1 .(\n' >"/tmp/perf-$JVM_PID.map"
    truncate --size 1T "/tmp/perf-$JVM_PID.map"
    conclude
    assert_equal "$(ops it 'last.stack | map(.class) | unique')" '["<unknown>"]'
    assert_contains "$(sql it 'SELECT message FROM loss')" "is too large, and only its start was read"
}

@test "a perf map that is a link, a pipe or another user's is not read" {
    local map=/tmp/perf-$JVM_PID.map way
    echo "1 7fffffffffffffff void top.Secret.leaked()" >secret
    for way in "ln -s $PWD/secret" mkfifo "install -o 61236 secret" "cp secret"; do
        begin --perf-map
        "${AS_ROOT[@]}" rm -f "$map"
        # shellcheck disable=SC2086 # a command and its first words
        if [[ $way == install* ]]; then "${AS_ROOT[@]}" $way "$map"; else $way "$map"; fi
        conclude
        [[ $way == cp* ]] || assert_equal "$(ops it 'last.stack[0].class')" "<unknown>"
    done
    # The same text is read from a plain file of the JVM's user.
    assert_equal "$(ops it 'last.stack[0].class')" top.Secret
}

@test "a malformed file named like libnd4j is refused in one line" {
    local kind reason
    mv planted libnd4jcpu.so
    for kind in archive sections segments compressed strings note names; do
        reason="exports no symbols that can be read"
        [[ ! $kind =~ strings|note|names ]] || reason="too large a table of symbols"
        "$PYTHON" "$BATS_TEST_DIRNAME/bad_elf.py" libnd4jcpu.so "$kind"
        capture it "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o it.db --duration 1s -p "$JVM_PID"
        assert_refused it oplog-bpf "$reason"
    done
}

@test "a malformed file named like libjvm costs only the names of frames" {
    mv planted libjvm.so
    "$PYTHON" "$BATS_TEST_DIRNAME/bad_elf.py" libjvm.so symbols
    begin
    conclude
    assert_contains "$(grep "too large a table" it.err)" "perf map"
}

@test "a log that is swapped for a link or another user's while it is recorded is not written to" {
    local swap
    mkdir -p sources && touch sources/Secret.java
    oplog-index victim.db "$LIB/project/library"
    for swap in "ln -s victim.db" "install -o 61236 -m 666 victim.db"; do
        cp victim.db before.db
        begin --source sources
        mv it.db it.moved
        # shellcheck disable=SC2086 # a command and its first words
        "${AS_ROOT[@]}" $swap it.db
        signal it INT
        finish it
        cmp before.db it.db
    done
}

@test "another user's log with sources is set aside, and not recorded into" {
    oplog-index theirs.db "$LIB/project/library"
    chmod 666 theirs.db
    "${AS_ROOT[@]}" chown 61236 theirs.db
    cp theirs.db before.db
    capture it oplog-bpf -o theirs.db -- true
    assert_exit it 0
    cmp before.db theirs.db.old
    assert_equal "$(sql theirs 'SELECT count(*) FROM source_root')" 0
}
