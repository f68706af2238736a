#!/usr/bin/env bats
# oplog-replay and oplog-compare --replay, on real faults of ND4J and on runs that have none.

load ../lib/common

# NAME:RELEASE:JAVA_ARGUMENT...
RUNS=(
    train:M2.1:TrainAll
    train-beta7:beta7:TrainAll
    awkward:M2.1:witness.Awkward:it.seen
    legacy:beta6:witness.Legacy:it.seen
    other:M2.1:witness.OtherWork:it.seen
    permuted:beta6:SpaceToDepthPermuted
    sum:M2.1:LargeFloatSum
    roll:beta6:RollAlongAxis
    far:M2.1:GatherFarIndex
    unread:M2.1:ShapeOnly:1
    suspects:M2.1:Suspects
    chaos-{a:beta7,b:M1.1}:Chaos
)

record_run() {
    local words
    IFS=: read -ra words <<<"$1"
    use "${words[1]}"
    record_once "${words[0]}" "${words[@]:2}"
}

setup_file() {
    prepare in_pairs record_run "${RUNS[@]}"
}

# replayed STATUS FILTER ARGUMENT...: a jq filter's view of a replay, which must end with that status.
replayed() {
    capture it oplog-replay --json "${@:3}"
    assert_exit it "$1" >&2 || { cat it.out >&2 && return 1; }
    jq --compact-output --raw-output "$2" it.out
}

FOUND='([.findings[] | "\(.check) \(.op.op) \(.op.caller.line)"] | join(", "))'

@test "an op that ignores strides is found from one run" {
    assert_equal "$(replayed 1 "$FOUND" permuted.db)" "layout space_to_depth $(line_of SpaceToDepthPermuted '<- here')"
    run -1 oplog-replay permuted.db
    assert_equal "${lines[0]}" "layout: space_to_depth gives another result when its input is contiguous: it ignores strides."
}

# A float32 stops counting at 2^24.
@test "so is a sum that loses its terms" {
    assert_equal "$(replayed 1 '[.findings[].op.op] | unique' sum.db)" '["reduce_sum"]'
    assert_equal "$(jq -c '.findings[0] | [.check, .worst.recorded, .worst.replayed]' it.out)" \
        "[\"precision\",$((1 << 24)),30000000]"
}

@test "an output that is left unwritten is found, and ties and ill-conditioned inputs are not" {
    assert_exit suspects 0
    assert_equal "$(replayed 1 "${FOUND/caller/stack[-1]}" --all suspects.db)" \
        "unwritten dynamic_stitch $(line_of Suspects '// unwritten')"
}

@test "the release in which an op changed is named, with each release's time" {
    local all=(--on M2.1 --on "$ALL_JARS/M2" --on beta6 --on "$ALL_JARS"/beta7/nd4j-native-*-linux-x86_64.jar
        --on "$(find ~/.javacpp/cache/nd4j-native-1.0.0-M1.1-linux-x86_64.jar -name libnd4jcpu.so)")
    assert_equal "$(replayed 1 '.findings[] | "\(.check) \(.op.op) \(.library) \(.changed_in)"' "${all[@]}" roll.db)" \
        "$(printf 'release roll 1.0.0-%s 1.0.0-beta7\n' beta7 M1.1 M2 M2.1)"
    assert_equal "$(jq -c '[.time[].ns | map(select(. >= 0)) | length]' it.out)" "[5,5,5]"
    run -1 oplog-replay --on M2 roll.db
    assert_contains "${lines[0]}" "it changed after 1.0.0-beta6, by 1.0.0-M2."
}

@test "another build's jar serves too" {
    assert_equal "$(replayed 1 '.findings[].op.op' --on "$ALL_JARS/M2.1-avx2" roll.db)" roll
}

@test "an op that a release lacks is a result, and the rest goes on" {
    assert_equal "$(replayed 1 '[(.findings[] | .op.op, .outcome, .changed_after), .replayed > 2] | unique' \
        --on beta6 --phase updater train.db)" '[true,"1.0.0-beta6","absent","adam_updater"]'
}

@test "a crash is reported and survived" {
    assert_equal "$(replayed 1 "$FOUND, .findings[].outcome, .replayed" far.db | xargs)" \
        "repeat gather $(line_of GatherFarIndex '<- here') crashed $(ops far length)"
}

@test "so is a hang" {
    start hang oplog-bpf -o hang.db --hang-after 300ms -- "${JVM[@]}" PoissonLargeRate
    await hang.err "at PoissonLargeRate.main"
    signal hang TERM
    finish hang
    assert_equal "$(replayed 1 "$FOUND, .findings[].outcome" --timeout 1s hang.db | xargs)" \
        "repeat random_poisson $(line_of PoissonLargeRate '<- here') timed_out"
}

@test "training has no finding, and every op gives the recorded bits" {
    assert_equal "$(replayed 0 '[.replayed, .same_bits]' --all --check repeat train.db)" "$(sql train 'SELECT json_array(count(*), count(*)) FROM op')"
    assert_equal "$(replayed 0 '[.skipped, .replayed < .ops]' train.db)" "[0,true]"
    assert_equal "$(replayed 0 '.replayed > 100' train-beta7.db)" true
}

@test "so does every type, view, empty array and legacy entry point" {
    for log in awkward legacy; do
        assert_equal "$(replayed 0 '[.replayed, .same_bits]' --all $log.db)" \
            "$(sql $log 'SELECT json_array(count(*), sum(status = 0)) FROM op')"
    done
}

@test "sort and its kin are replayed, and BLAS where all its arguments are known" {
    for op in sort sortTad pullRows tear shuffle average accumulate scatterUpdate convertTypes cblas_strsv LAPACKE_dgetrf; do
        assert_equal "$op $(replayed 0 .same_bits --all --op $op other.db)" "$op $(ops other "map(select(.op == \"$op\")) | length")"
    done
    assert_equal "$(replayed 0 '.replayed + .skipped, (.skips[] | select(.op == "cblas_sgemm") | .reason)' --all other.db | xargs)" \
        "$(ops other length) unseen_numbers"
    run -3 oplog-replay --op 'cblas_?gemm' other.db
    assert_contains "$output" "(cblas_sgemm, cblas_dgemm): BLAS takes or returns numbers that cannot be recorded"
}

@test "no input that the table of ops calls unread changes a result" {
    assert_equal "$(replayed 0 '.replayed' --all --check unwritten unread.db)" "$(ops unread length)"
    listed=$("$PYTHON" -c 'import re, sys
for row in re.findall(r"\{\.names = (.*?)\},", open(sys.argv[1]).read(), re.S):
    if re.search("unread|READS_ONLY_LAST", row):
        print(*"".join(re.findall(r"\"(.*?)\"", row.split("\",")[0] + "\"", re.S)).split(), sep="\n")' \
        "$REPO/analysis/ops/semantics_table.c" | sort)
    assert_contains "$listed" reshapeas
    assert_empty "$(comm -23 - <(ops unread '.[].op' | sort -u) <<<"$listed")"
}

@test "a log without values has nothing to replay, and says why" {
    cp roll.db summary.db
    sqlite3 summary.db 'UPDATE content SET place = NULL'
    run -3 oplog-replay summary.db
    assert_contains "$output" "the log lacks their values; record with --values full"
}

@test "a log never chooses the library" {
    cp roll.db foreign.db
    sqlite3 foreign.db "UPDATE environment SET value = '$PWD/intruder.so' WHERE name IN ('build id', 'build')"
    run -3 oplog-replay foreign.db
    assert_contains "$output" "no published build"
    assert_equal "$(replayed 0 .replayed --on beta6 foreign.db)" 3
}

@test "with empty caches it says what to fetch, and jars are unpacked and cleared away" {
    mkdir home scratch
    HOME=$PWD/home capture it oplog-replay --on M1.1 roll.db
    assert_refused it oplog-replay "-Dartifact=org.nd4j:nd4j-native:1.0.0-M1.1:jar:linux-x86_64"
    assert_equal "$(HOME=$PWD/home TMPDIR=$PWD/scratch replayed 0 .same_bits --on "$ALL_JARS/beta6" roll.db)" 3
    assert_empty "$(find home scratch -mindepth 1)"
    capture it oplog-replay --on home roll.db
    assert_refused it oplog-replay "home has no libnd4jcpu.so and no jar of nd4j-native"
}

@test "the library has no network, writes no file, and cannot pass its limit on memory" {
    cc -shared -fPIC -o intruder.so "$BATS_TEST_DIRNAME/intruder.c"
    capture it oplog-replay --memory-limit 256M --on intruder.so roll.db
    assert_refused it oplog-replay "cannot load intruder.so: exit status 40"
}

@test "--replay settles drift, as the report says that it would" {
    run -1 oplog-compare chaos-a.db chaos-b.db
    assert_contains "${lines[0]}" "could not be verified"
    assert_contains "$output" "oplog-compare --replay chaos-a.db chaos-b.db"
    run -1 oplog-compare --json --replay chaos-a.db chaos-b.db
    assert_equal "$(jq -c '[.verdict, .unverified, .replayed > 100]' <<<"$output")" '["drift",0,true]'
}

@test "and finds a wrong result that the drift hid, in either run" {
    local run planted
    for run in a b; do
        cp chaos-a.db planted-a.db && cp chaos-b.db planted-b.db
        # One result, late in the run, becomes that of the step before.
        planted=$(ops chaos-$run 'map(select(.op == "cumsum"))[-5].id')
        sqlite3 planted-$run.db "
            CREATE TEMP TABLE result AS SELECT op, content FROM operand WHERE output;
            UPDATE operand SET content = (SELECT content FROM result WHERE op = $planted - 4)
            WHERE content = (SELECT content FROM result WHERE op = $planted)"
        assert_equal "$(oplog-compare --json planted-a.db planted-b.db | jq -r .verdict)" drift
        run -1 oplog-compare --json --replay planted-a.db planted-b.db
        assert_equal "$(jq -c ".cause | [.kind, .$run.id, .replayed]" <<<"$output")" "[\"outputs\",$planted,\"$run\"]"
    done
}
