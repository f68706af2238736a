#!/usr/bin/env bats
# The log holds exactly what Java saw, whether the JVM was launched or attached to.

export BOTH_COMPILERS=1
load ../lib/common

# witness NAME JAVA_ARGUMENT...: leaves NAME-launched.report and NAME-attached.report.
witness() {
    local name=$1 run
    shift
    record "$name-launched" -- "$@" "$name-launched.seen"

    start "$name-jvm" "${JVM[@]}" "$@" "$name-attached.seen" wait
    await "$name-jvm.out" ready
    attach "$name-attached" "$name-jvm"
    tell "$name-jvm" go
    finish "$name-jvm"
    finish "$name-attached"

    for run in "$name"-{launched,attached}; do
        judge "$run"
    done
}

setup_file() {
    prepare witness awkward witness.Awkward
}

teardown_file() {
    end_background
}

# agree TOPIC COUNT [NAME]
agree() {
    local how
    for how in launched attached; do
        assert_equal "$how, $(grep "^$1: " "${3:-awkward}-$how.report")" "$how, $1: $2 ops agree"
    done
}

@test "no op is lost, and none is made up" {
    for run in awkward-{launched,attached}; do
        assert_exit "$run" 0
        assert_complete "$run"
        assert_library "$run" "$RELEASE" plain
        assert_equal "$(tail -n 1 "$run.report")" "surplus: 0 ops"
    done
}

@test "all 13 numeric and bool types, at their limits" {
    agree types 26
    assert_equal "$(jq -r 'select(.topic == "types") | .inputs[0].dtype' awkward-launched.seen |
        sort -u | wc -l)" 13
}

@test "strings" {
    agree strings 3
    grep -qF 'größe 数 😀' awkward-launched.seen
}

@test "views: offset, permuted, in 'f' order, stepped and widely strided" {
    agree views 60
}

@test "scalars" {
    agree scalars 4
}

@test "empty arrays" {
    agree empty 4
}

@test "in-place ops have their inputs from before and their outputs from after" {
    agree in-place 3
}

@test "arrays of several megabytes" {
    agree large 2
}

@test "matmul has its output as a last input if beta is not 0" {
    agree matmul 2
}

@test "custom ops with arguments, and with many inputs or outputs" {
    agree arguments 3
}

@test "the 31 legacy entry points that Java calls, with dimensions and extra parameters" {
    agree entries 31
    assert_equal "$(jq -r 'select(.topic == "entries") | .entry' awkward-launched.seen |
        sort -u | wc -l)" 31
}

@test "an op on a second thread" {
    agree thread 1
}

@test "stacks through lambdas and reflection" {
    agree lambdas 3
}

@test "a stack 300 deep is whole" {
    agree deep 1
}

@test "a stack 1,500 deep is right as far as it goes, and marked as cut" {
    agree cut 1
}

@test "an op that throws has its exception's stack, ND4J's own frames included" {
    agree thrown 1
    assert_equal "$(jq -r 'select(.topic == "thrown") | .stack[0][1]' awkward-launched.seen)" \
        execCustomOp2
}

@test "stacks stay exact while a loop heats up and C2 inlines it" {
    # With -Xbatch the loop waits for the compilers, so it cannot end before C2's code runs.
    witness hot -Xbatch '-Xlog:jit+inlining=debug:file=inlining-%p.log' witness.HotLoop
    agree hot 20000 hot
    for run in hot-{launched,attached}; do
        assert_complete "$run"
        inlining=inlining-$(sql "$run" 'SELECT pid FROM process').log
        # Only C2 gives "hot" as its reason.
        grep -E 'HotLoop::middle .* inline \(hot\)' "$inlining"
        grep -E 'HotLoop::inner .* inline \(hot\)' "$inlining"
    done
}
