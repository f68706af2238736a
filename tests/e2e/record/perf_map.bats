#!/usr/bin/env bats
# Java frames named from a perf map, on request or when HotSpot's tables cannot be read.
# shellcheck disable=SC2016 # a $ here is Java's, or an inner shell's

export BOTH_COMPILERS=1
load ../lib/common
load ../lib/machine

BATCH=500
AT_EXIT=(-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit)
# By the end of a batch, each method but main is compiled, and has a frame of its own.
COMPILED=(-Xbatch -XX:TieredStopAtLevel=1 -XX:-Inline)
WALKABLE=("${COMPILED[@]}" -XX:+PreserveFramePointer)

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
    use_jdk 17
}

teardown() {
    end_background
    [[ ! -e it.db ]] || rm -f "/tmp/perf-$(sql it 'SELECT pid FROM process').map"
}

# assert_counted FIRST LAST
assert_counted() {
    assert_exit it 0
    assert_equal "$(ops it 'map(.outputs[0].values[])')" "[$(seq -s, "$1" "$2")]"
}

# The last op has Java's own classes and methods, but for main, which the map cannot name.
assert_last_op_named() {
    local seen
    seen=$(tail -n 1 trail | tr '\t' '\n' | sed '1d; $d' | cut -d' ' -f1,2)
    assert_equal "$(ops it 'last.stack | .[(map(.class) | index("stacks.Trail")):-1][] |
        "\(.class) \(.method)"')" "$seen"
    assert_equal "$(ops it 'last.stack | [first.method, last.class]')" '["execScalar","<interpreted>"]'
    assert_equal "$(ops it 'last | [.caller.class, .caller.method, .site != null]')" \
        '["stacks.Trail","op",true]'
    assert_equal "$(ops it '[.[].stack[] | [.file, .line]] | unique')" '[[null,-1]]'
    assert_contains "$(ops it 'map(.stack_cut) | unique | join("|")')" "no inlined frames, files or lines"
    assert_equal "$(ops it 'all(.stack_cut != null)')" true
    assert_complete it
}

# Leaves a JVM waiting that has run one batch before it was attached to, and one since.
attach_and_dump() {
    start jvm "${JVM[@]}" "${WALKABLE[@]}" stacks.Batches trail
    tell jvm before
    await jvm.out "ran before"
    attach it jvm --perf-map
    tell jvm during
    await jvm.out "ran during"
    "${TIME_LIMIT[@]}" "$JDK_BIN/jcmd" "${PIDS[jvm]}" Compiler.perfmap
}

@test "a map that is written only at exit" {
    record it --perf-map -- "${WALKABLE[@]}" "${AT_EXIT[@]}" stacks.Batches trail <<<go
    assert_counted 1 "$BATCH"
    assert_last_op_named
    # The first op is interpreted all the way down, so no frame can be called its site.
    assert_equal "$(ops it 'first | [(.stack | map(.class) | unique), .site, .caller]')" \
        '[["<interpreted>"],null,null]'
    assert_equal "$(ops it '(first.stack | length) == (last.stack | length)')" true
}

@test "a map that jcmd writes while the recorder is attached" {
    attach_and_dump
    signal it INT
    finish it
    finish jvm
    assert_counted $((BATCH + 1)) $((2 * BATCH))
    assert_last_op_named
}

@test "a frame that the map lacks is unknown, and the frame after it is not taken for the caller" {
    attach_and_dump
    sed -i '/ stacks\.Trail\.op(/d' "/tmp/perf-${PIDS[jvm]}.map"
    finish jvm
    finish it
    assert_equal "$(ops it 'last | [.stack[-4:][].class, .caller]')" \
        '["<unknown>","stacks.Batches$Inner","stacks.Batches","<interpreted>",null]'
}

@test "with no map, ops and values are recorded, and the loss names the flags that would help" {
    record it --perf-map -- -XX:+PreserveFramePointer stacks.Batches trail <<<go
    assert_counted 1 "$BATCH"
    assert_contains "$(<it.err)" "${AT_EXIT[*]}"
    assert_contains "$(<it.err)" Compiler.perfmap
    assert_equal "$(sql it 'SELECT kind FROM loss')" stacks
    assert_equal "$(ops it 'map([(.stack | map(.class) | unique), .site, .caller, .stack_cut != null]) |
        unique')" '[[["<unknown>"],null,null,true]]'
}

@test "without frame pointers, the recorder and every stack name the flag" {
    record it --perf-map -- "${COMPILED[@]}" "${AT_EXIT[@]}" stacks.Batches trail <<<go
    assert_counted 1 "$BATCH"
    assert_contains "$(<it.err)" -XX:+PreserveFramePointer
    assert_equal "$(ops it 'all(.stack_cut | contains("-XX:+PreserveFramePointer"))')" true
}

@test "the map of a JVM with its own pids and its own /tmp, which goes when it does" {
    need_namespaces
    # The classes may be under the /tmp that it hides, but the working folder stays in reach.
    cp -r "$CLASSES" classes
    cp -rL "$JARS" jars
    capture it oplog-bpf -o it.db --perf-map -- "${AS_ROOT[@]}" unshare --pid --fork --mount-proc \
        sh -c 'exec 4>trail && mount -t tmpfs tmp /tmp && cp -r classes jars /tmp && cd /tmp &&
            "$@" && cat trail >&4' - "$JDK_BIN/java" -cp 'classes:jars/*' \
        "${WALKABLE[@]}" "${AT_EXIT[@]}" stacks.Batches trail <<<go
    assert_counted 1 "$BATCH"
    assert_last_op_named
}

@test "the map is the fallback when HotSpot's tables lack a field" {
    # HotSpot looks for the rest of the JDK around libjvm.so.
    home=${JDK_BIN%/bin}
    cp --recursive --symbolic-link "$home" jdk
    rm jdk/lib/server/libjvm.so
    LC_ALL=C sed 's/_call_stub_return_address/_call_stub_return_altered/g' \
        "$home/lib/server/libjvm.so" >jdk/lib/server/libjvm.so
    record it -- "-XXaltjvm=$PWD/jdk/lib/server" "${WALKABLE[@]}" "${AT_EXIT[@]}" \
        stacks.Batches trail <<<go
    assert_counted 1 "$BATCH"
    assert_contains "$(grep _call_stub_return_address it.err)" "perf map"
    assert_last_op_named
}
