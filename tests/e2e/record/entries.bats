#!/usr/bin/env bats
# Work that is neither a legacy nor a custom op is in the log once, as Java saw it, on every release.

load ../lib/common

witness() {
    use "$1"
    record_once "$1" witness.OtherWork it.seen
    judge "$1"
}

record_case() {
    record_once "$1" "$1"
}

record_all() {
    in_pairs witness "${RELEASES[@]}"
    in_pairs record_case PcaOverwritesInput MatchNumber SortWithNaN
}

setup_file() {
    prepare record_all
}

# agree TOPIC COUNT
agree() {
    local release
    for release in "${RELEASES[@]}"; do
        assert_equal "$release, $(grep "^$1: " "$release.report")" "$release, $1: $2 ops agree"
    done
}

# on_line PROGRAM OP FILTER: a jq filter's view of the ops of that name on the program's marked line.
on_line() {
    ops "$1" "map(select(.op == \"$2\" and .caller.file == \"$1.java\"
                         and .caller.line == $(line_of "$1" '// <- here'))) | $3"
}

@test "no op is lost, and none is made up" {
    for release in "${RELEASES[@]}"; do
        assert_exit "$release" 0
        assert_complete "$release"
        assert_library "$release" "$release" plain
        assert_equal "$release, $(tail -n 1 "$release.report")" "$release, surplus: 0 ops"
    done
}

@test "sort and sortTad" {
    agree sort 2
    agree sortTad 2
}

@test "pullRows and tear" {
    agree pullRows 2
    agree tear 1
}

@test "shuffle, whose map explains its result" {
    agree shuffle 2
}

@test "average and accumulate" {
    agree average 2
    agree accumulate 1
}

@test "scatterUpdate" {
    agree scatterUpdate 2
}

@test "convertTypes" {
    agree convertTypes 2
}

@test "an entry point that is known by name only has its arrays marked as opaque" {
    agree "by name" 4
}

@test "inspectArray" {
    agree inspectArray 1
}

@test "the recorder knows each method of NativeOps that is named for running, sorting or coding" {
    for release in "${RELEASES[@]}"; do
        methods=$(javap -cp "$ALL_JARS/$release/*" org.nd4j.nativeblas.NativeOps |
            grep -oP ' \K(exec|sort|encode|decode)\w*(?=\()')
        for method in $methods; do
            grep -qF "\"$method\"" "$REPO"/nd4j/entries*.c ||
                { echo "$release has $method" && return 1; }
        done
    done
}

@test "an op that fails in shape calculation has its name, arguments, inputs and reason" {
    agree "unfit shapes" 1
}

@test "an op that passes shape calculation is listed once" {
    agree "fit shapes" 1
}

@test "BLAS level 1, with steps forwards and backwards" {
    agree "level 1" 52
    agree wrappers 1
}

@test "BLAS level 2, by rows and by columns, with full, band and packed matrices" {
    agree "level 2" 128
}

@test "BLAS level 3, by rows and by columns, transposed and on either side" {
    agree "level 3" 80
}

@test "LAPACK, with matrices from before and after" {
    agree LAPACK 72
}

@test "a LAPACK status other than 0 is a failure" {
    agree "LAPACK status" 8
}

@test "those are all the routines that the recorder knows" {
    known=$(grep -oE '"(cblas|LAPACKE)_[^"]+"' "$REPO/nd4j/entries_blas.c")
    assert_equal "$(jq -r '.op | select(test("^(cblas|LAPACKE)_"))' M2.1.seen | sort -u)" \
        "$(jq -r 'sub("\\?"; "s"), sub("\\?"; "d")' <<<"$known" | sort -u)"
}

@test "libnd4j's own BLAS calls are not listed" {
    agree "inner BLAS" 1
    assert_equal "$(ops M2.1 'map(select(any(.stack[]; .class == "witness.OtherWork" and .method == "wrappers")
                                         and (.op | test("matmul|gemm"))).op)')" '["matmul"]'
}

@test "PcaOverwritesInput: LAPACK overwrites the samples, on the marked line" {
    assert_exit PcaOverwritesInput 0
    assert_equal "$(on_line PcaOverwritesInput LAPACKE_dgesvd 'map(.inputs[0].values)')" \
        '[[2,9,4,7,6,1,11,5]]'
    printed=$(sed -n 's/^after //p' PcaOverwritesInput.out)
    assert_equal "$(on_line PcaOverwritesInput LAPACKE_dgesvd \
        "(.[0].outputs[0].values | add) - ($printed) | fabs < 1e-6")" true
    assert_equal "$(ops PcaOverwritesInput 'last.inputs[0].values')" \
        "$(on_line PcaOverwritesInput LAPACKE_dgesvd '.[0].outputs[0].values')"
}

@test "MatchNumber: the op compares with 0 instead of 4, on the marked line" {
    assert_equal "$(<MatchNumber.out)" "[0, 1, 0, 0, 0, 1]"
    assert_equal "$(on_line MatchNumber match_condition_transform \
        'map(.inputs[0].values, .args.extra[0], .outputs[0].values)')" \
        '[[4,0,7,4,9,0],0,[false,true,false,false,false,true]]'
}

@test "SortWithNaN: sort leaves its values out of order, on the marked line" {
    assert_equal "$(<SortWithNaN.out)" "[-4.0, 1.0, 7.0, NaN, 2.0, 6.0, 9.0]"
    assert_equal "$(on_line SortWithNaN sort 'map(.inputs[0].values, .outputs[0].values)')" \
        '[[6,2,9,"NaN",-4,7,1],[-4,1,7,"NaN",2,6,9]]'
}
