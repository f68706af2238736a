#!/usr/bin/env bats
# --trace-calls, and how the shell and the exports show its calls.

load ../lib/common

KERNEL='sd::ops::helpers::im2col_<'
CALLS='call JOIN function ON function.id = function JOIN op ON op.id = call.op
       JOIN op_name ON op_name.id = op.name JOIN thread ON thread.id = op.thread'

# M2.1's workers are OpenMP's, and beta7's are libnd4j's own pool.
scene() {
    export OMP_NUM_THREADS=4
    case $1 in
    lenet) record lenet --values none --trace-calls '*im2col*' -- Train lenet 1 ;;
    capped) record capped --values none --trace-calls '*' --trace-calls '!*<*' --trace-calls '!*(*,*' \
        --op neg --to 6 --max-calls 1 -- Counter ;;
    *)
        trap end_background EXIT
        use "$1"
        start "$1-jvm" "${JVM[@]}" Twins wait
        await "$1-jvm.out" "FLOAT sum" && await "$1-jvm.out" "DOUBLE sum"
        attach "$1" "$1-jvm" --values none --trace-calls '*im2col*'
        finish "$1-jvm"
        finish "$1"
        ;;
    esac
}

setup_file() {
    prepare in_pairs scene lenet M2.1 capped beta7
}

@test "im2col's kernel is under each im2col of LeNet, and under no other op" {
    assert_exit lenet 0
    assert_complete lenet
    # Each of the two convolutions unfolds its input going forward, and again going back.
    assert_equal "$(sql lenet "SELECT op_name.name, count(DISTINCT op.id) FROM $CALLS
        WHERE function.name LIKE 'void ${KERNEL}float>(%' GROUP BY 1")" "im2col|4"
    id=$(oplog lenet.db ls --op im2col --json | jq '.[0].id')
    run -0 oplog lenet.db calls "$id"
    [[ $output =~ [├└]\ sd::ops::im2col::validateAndExecute\(\).*\ \ [├└]\ void\ ${KERNEL}float\>\(\) ]]
    assert_contains "$(oplog lenet.db calls "$id" -v)" "${KERNEL}float>(sd::LaunchContext&, "
    assert_contains "$(oplog lenet.db describe "$id")" "${KERNEL}float>()"
    assert_equal "$(oplog lenet.db calls --json |
        jq '.[] | select(.function | startswith("sd::ops::im2col::validateAndExecute")).count')" 4
}

@test "every call lies within its op and its caller" {
    assert_equal "$(sql lenet "SELECT count(*) > 0, sum(call.start_ns < op.start_ns OR
        call.start_ns + call.duration_ns > op.start_ns + op.duration_ns) FROM $CALLS")" "1|0"
    for id in $(sql lenet 'SELECT DISTINCT op FROM call'); do
        oplog lenet.db calls "$id" --json | jq -e '[.calls[] | recurse(.children[]) | . as $caller |
            .children[] | .start_ns >= $caller.start_ns and
            .start_ns + .duration_ns <= $caller.start_ns + $caller.duration_ns] | length > 0 and all'
    done
}

@test "workers' calls belong to the op that they serve, of two that run at once" {
    local pieces="$CALLS WHERE function.name LIKE '%$KERNEL%::_M_invoke(%'"
    for release in M2.1 beta7; do
        assert_complete "$release"
        assert_equal "$(grep -c " sum $((8 * 2 * 3 * 3 * 30 * 30))$" "$release-jvm.out")" 4
        assert_equal "$(sql "$release" "
            SELECT thread.name, substr(function.name, instr(function.name, '$KERNEL') + ${#KERNEL}, 5),
                   count(DISTINCT op.id)
            FROM $pieces GROUP BY 1, 2")" $'DOUBLE|doubl|20\nFLOAT|float|20'
    done
    local served="SELECT count(DISTINCT thread.id) FROM $pieces AND worker"
    assert_equal "$(sql M2.1 "$served")" 2
    # A thread that finds the pool taken does the work itself, and may find it so every time.
    (($(sql beta7 "$served") > 0))
}

@test "the exports have every call, nested" {
    count=$(sql lenet 'SELECT count(*) FROM call')
    oplog-export --format calls lenet.db >lenet.calls
    assert_equal "$(grep -cE '^ (enter|exit) .*im2col.* \(/.*/libnd4jcpu\.so\)$' lenet.calls)" $((2 * count))
    awk '$1 == "enter" { open[++depth] = substr($0, 8) }
         $1 == "exit" && open[depth--] != substr($0, 7) { exit 1 } END { if (depth) exit 1 }' lenet.calls
    assert_equal "$(oplog-export --format perfetto lenet.db |
        jq '[.traceEvents[] | select(.cat == "call" and .ph == "X")] | length')" "$count"
    oplog-export --format flame lenet.db >lenet.folded
    grep -qE ";im2col;sd::ops::im2col::validateAndExecute\([^;]*;void ${KERNEL}float>" lenet.folded
    assert_equal "$(awk '{ ns += $NF } END { printf "%.0f", ns }' lenet.folded)" \
        "$(sql lenet 'SELECT sum(duration_ns) + (SELECT total(duration_ns) FROM call
                      WHERE worker AND depth = 0) FROM op' | cut -d. -f1)"
}

@test "a flood is capped and counted in the chosen ops, and its hottest functions are named" {
    assert_exit capped 0
    assert_equal "$(sql capped "SELECT count(*), min(op.id) FROM $CALLS")" "1|1"
    more=$(sql capped "SELECT count FROM loss WHERE kind = 'calls'")
    ((more > 0))
    assert_contains "$(<capped.err)" "keeps the first 1 call (--max-calls); $more more were counted"
    # Counter's ops 1 and 4 are the same neg, and its other two come later.
    hottest=$(grep -oP -- "  --trace-calls '![^']+'  # \K\d+" capped.err | head -n 1)
    ((hottest >= 2 && hottest <= more + 1))
    assert_equal "$(sql capped 'SELECT count(*) FROM op')" 12
    assert_contains "$(oplog capped.db calls 1)" "lost: calls past --max-calls"
}

@test "a dry run lists the matches, ends its command, and writes no log" {
    capture dry oplog-bpf -o dry.db --dry-run --trace-calls 'sd::ops::im2col::*' \
        --trace-calls 'sd::ops::col2im::*' --trace-calls '!*::~*' --trace-calls '!*::registerTypes' \
        -- "${JVM[@]}" Train lenet 1000
    assert_exit dry 0
    library=$(sql lenet 'SELECT DISTINCT library FROM function')
    diff <(sort -u dry.out) <(nm -C "$library" | cut -d' ' -f2- | sed -n 's/^[TtW] //p' |
        grep -E '^sd::ops::(im2col|col2im)::' | grep -vE '::~|::registerTypes|\.cold' | sort -u)
    [[ -s dry.out && ! -e dry.db ]]
}

@test "globs that only leave out, and a log with no calls, are refused" {
    capture it oplog-bpf --trace-calls '!sd::*' -- true
    assert_refused it oplog-bpf "add one that picks some"
    capture it oplog-bpf --dry-run -- true
    assert_refused it oplog-bpf "goes with --trace-calls"
    capture it oplog-bpf -o plain.db -- true
    capture it oplog plain.db calls
    assert_refused it oplog "holds no calls"
    capture it oplog-export --format calls plain.db
    assert_refused it oplog-export "holds no calls"
}
