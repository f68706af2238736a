#!/usr/bin/env bats
# oplog-compare on real faults of ND4J, and on training across its releases.

load ../lib/common

# NAME:RELEASE:THREADS:JAVA_ARGUMENT...
RUNS=(
    RollAlongAxis-{a:beta6,b:beta7}:1:RollAlongAxis
    SpaceToDepthPermuted-{a:beta6,b:beta7}:1:SpaceToDepthPermuted
    ExponentialSamples-{a:beta6,b:beta7}:1:ExponentialSamples
    SeededGaussian-{a:beta7,b:M1.1}:1:SeededGaussian
    LargeFloatSum-{a:M2.1:1,b:M2.1:2}:LargeFloatSum
    LayerL2Overridden-{a:beta7,b:M1.1}:1:LayerL2Overridden
    RowOfSingleRowMatrix-{a:M2,b:M2.1}:1:RowOfSingleRowMatrix
    GatherGradientMatrixIndex-{a:M1.1,b:M2}:1:GatherGradientMatrixIndex
    mlp-{beta6:beta6,beta7:beta7,M1.1:M1.1,M2.1:M2.1}:1:Train:mlp:3
    mlp-threads:M2.1:2:Train:mlp:3
    mlp-rate:beta7:1:Train:mlp:3:2e-3
    lenet-{beta7:beta7,M1.1:M1.1}:2:Train:lenet:4
)

record_run() {
    local words
    IFS=: read -ra words <<<"$1"
    use "${words[1]}"
    OMP_NUM_THREADS=${words[2]} OPENBLAS_NUM_THREADS=${words[2]} record_once "${words[0]}" "${words[@]:3}"
}

setup_file() {
    prepare in_pairs record_run "${RUNS[@]}"
}

# compared A B STATUS VERDICT: leaves the JSON in json.out and the text in text.out.
compared() {
    capture text oplog-compare "$1.db" "$2.db"
    capture json oplog-compare --json "$1.db" "$2.db"
    assert_equal "$(jq -r .verdict json.out)" "$4" || { cat text.out && return 1; }
    assert_exit text "$3"
    assert_exit json "$3"
    assert_contains "$(head -n 1 text.out)" "$4: "
}

# found FINDING PROGRAM KIND OP: on both sides it is that op, on the line that the program marks.
found() {
    local line
    line=$(line_of "$2" '// <- here')
    assert_equal "$(jq -r ".$1 | [.kind, .a.op, .b.op, .a.caller.line, .b.caller.line] | join(\" \")" \
        json.out)" "$3 $4 $4 $line $line"
    assert_contains "$(jq -r ".$1.a.caller.text" json.out)" '// <- here'
    assert_contains "$(<text.out)" "$2.java:$line"
}

# blamed PROGRAM KIND OP
blamed() {
    compared "$1-a" "$1-b" 1 different
    found cause "$@"
}

need_two_cores() {
    (($(env -u OMP_NUM_THREADS nproc) > 1)) || skip "needs two cores"
}

@test "roll ignores its shift on beta6" {
    blamed RollAlongAxis outputs roll
    assert_equal "$(jq -c '.cause.first | [.index, .a, .b]' json.out)" '[[0],10,40]'
}

@test "space_to_depth ignores strides on beta6" {
    blamed SpaceToDepthPermuted outputs space_to_depth
    assert_equal "$(jq -c '.cause.first | [.a, .b]' json.out)" '[4,8]'
}

@test "random_exponential draws only 0 and 1 on beta6" {
    blamed ExponentialSamples outputs random_exponential
}

@test "seeded normal values that round differently are noise" {
    compared SeededGaussian-a SeededGaussian-b 0 noise
    found first_bits SeededGaussian rounding distribution_gaussian
    assert_equal "$(jq .cause json.out)" null
}

@test "a float sum that stalls with one thread is not excused as rounding" {
    need_two_cores
    blamed LargeFloatSum outputs reduce_sum
    assert_equal "$(jq -c '.cause.worst | [.a, .b]' json.out)" "[$((1 << 24)),30000000]"
    assert_equal "$(jq -c '.environment[] | select(.name == "OMP_NUM_THREADS") | [.a, .b]' \
        json.out)" '["1","2"]'
}

@test "a layer's L2 is overridden on beta7" {
    blamed LayerL2Overridden args axpy
    assert_equal "$(jq -c '.cause | [.argument.name, .argument.b, .a.site.method]' json.out)" \
        '["extra",0.5,"apply"]'
}

@test "shuffle gets another map despite the seed" {
    for side in a b; do
        record "ShuffleIgnoresSeed-$side" --source "$REPO/tests/java" -- ShuffleIgnoresSeed
    done
    blamed ShuffleIgnoresSeed args shuffle
    assert_equal "$(jq -r .cause.argument.name json.out)" map
}

@test "a row arrives in another shape on M2.1" {
    blamed RowOfSingleRowMatrix shapes concat
    assert_equal "$(jq -c '.cause | [.a, .b] | map(.inputs[0].shape)' json.out)" '[[1,3],[3]]'
}

@test "scatter_add fails on M1.1 only, among reordered ops" {
    blamed GatherGradientMatrixIndex failure scatter_add
    assert_equal "$(jq -c '.cause | [.a.status, .b.status]' json.out)" '["failed","ok"]'
}

@test "mlp on beta6 and beta7 is noise, through BLAS and an Adam that is 13 ops" {
    compared mlp-beta6 mlp-beta7 0 noise
    assert_equal "$(jq -c '.first_structure | [.a.op, .b.op]' json.out)" '["cblas_sgemm","matmul"]'
    assert_equal "$(jq -c '.restructured[] | select(.b == ["adam_updater"]) | [.count, (.a | length)]' \
        json.out)" '[3,13]'
    assert_equal "$(jq -c '.environment[] | select(.name == "release") | [.a, .b]' json.out)" \
        '["1.0.0-beta6","1.0.0-beta7"]'
}

@test "mlp with one thread and with two is noise, unless this CPU's BLAS adds alike in both" {
    need_two_cores
    local results='SELECT hex(hash) FROM operand JOIN content ON id = content WHERE output ORDER BY op, position'
    if [[ $(sql mlp-M2.1 "$results") == "$(sql mlp-threads "$results")" ]]; then
        compared mlp-M2.1 mlp-threads 0 identical
        return
    fi
    compared mlp-M2.1 mlp-threads 0 noise
    assert_equal "$(jq -c '.first_bits | [.kind, .a.op]' json.out)" '["rounding","matmul"]'
}

@test "mlp on M1.1 and M2.1 is identical" {
    compared mlp-M1.1 mlp-M2.1 0 identical
}

@test "a changed learning rate is blamed on the updater in the first step, across releases too" {
    for other in beta7 M2.1 beta6; do
        compared "mlp-$other" mlp-rate 1 different
        assert_equal "$(jq -c '.cause | [.b.op, .a_pass, .b_pass, .b.caller.line]' json.out)" \
            "[\"adam_updater\",1,1,$(line_of Train net.fit)]"
    done
}

@test "lenet on beta7 and M1.1 starts to differ in its random weights, and no op is to blame" {
    capture json oplog-compare --json lenet-beta7.db lenet-M1.1.db
    assert_equal "$(jq -c '[.cause, .first_bits.kind, .first_bits.a.op]' json.out)" \
        '[null,"rounding","distribution_gaussian"]'
    # Two convolutions, each run forwards twice a step. beta7 tries MKL-DNN's op first, which some
    # processors refuse.
    local works
    works=$(sql lenet-beta7 'SELECT count(*) = 0 FROM op WHERE status')
    assert_equal "$(jq -c '.time[] | select(.op == "im2col") | [.a_calls, .b_calls]' json.out)" \
        "[$((works ? 0 : 16)),16]"
    ((!works)) || assert_equal "$(jq -c '.restructured[0] | [.count, .a, .b]' json.out)" \
        '[16,["conv2d"],["im2col","matmul","add_scalar"]]'
}

@test "its noise is drift under a tight tolerance, and passes with the one that the report gives" {
    run -1 oplog-compare --json --rtol 1e-7 lenet-beta7.db lenet-M1.1.db
    assert_equal "$(jq -r .verdict <<<"$output")" drift
    run -0 oplog-compare --rtol "$(jq .rtol <<<"$output")" lenet-beta7.db lenet-M1.1.db
}

@test "from summaries it estimates, and names the options that then show the element" {
    for side in a:beta6 b:beta7; do
        use "${side#*:}"
        record "summary-${side%:*}" --values summary -- RollAlongAxis
    done
    compared summary-a summary-b 1 different
    assert_contains "$(head -n 1 text.out)" estimate
    read -ra options <<<"$(jq -r .b_capture json.out)"
    assert_contains "$(<text.out)" "oplog-bpf ${options[*]}"
    record captured "${options[@]}" -- RollAlongAxis
    compared RollAlongAxis-a captured 1 different
    assert_equal "$(jq -c '.cause | [.estimated, .first.a, .first.b]' json.out)" '[false,10,40]'
}

@test "exported folders get the verdict and the cause that their logs get" {
    local summary='[.verdict, (.cause | .kind, .a.id, .b.id, .a.site)]'
    for program in RollAlongAxis ExponentialSamples LayerL2Overridden ShuffleIgnoresSeed \
        RowOfSingleRowMatrix GatherGradientMatrixIndex SeededGaussian; do
        oplog-export -o a "$program-a.db"
        oplog-export -o b "$program-b.db"
        assert_equal "$(oplog-compare --json a b | jq -ec "$summary")" \
            "$(oplog-compare --json "$program"-{a,b}.db | jq -ec "$summary")"
    done
}

@test "--reports writes the agent's reports for two logs" {
    run -1 oplog-compare --reports reports RollAlongAxis-{a,b}.db
    assert_equal "$(jq -c '[.opLog1.opName, .differenceType, .opLog2.outputs["0"]]' \
        reports/earliest_difference_0.001.json)" '["roll","outputs","[40,50,10,20,30]"]'
    assert_contains "$(jq -r 'keys_unsorted[0]' reports/comparison_report_1.0E-12.json)" '// <- here'
}
