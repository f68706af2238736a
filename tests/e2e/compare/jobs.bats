#!/usr/bin/env bats
# Tasks that change threads and processes, and folders of logs as one run.

load ../lib/common

scene() {
    case $1 in
    first) record first -- Pool 0,1,2 3,4,5 6,7 ;;
    moved) record moved -- Pool 4,2,0,7 5,6,3,1 ;;
    changed) record changed -- Pool 7,0 3x,2,1 6,5,4 ;;
    nudged) record nudged -- Pool 4n,2n,0n,7n 5n,6n,3n,1n ;;
    crowd) record crowd -- Crowd 1 400 ;;
    shuffled) record shuffled -- Crowd 2 400 ;;
    floored) record floored -- Crowd 3 400 123 ;;
    east) record job/east --source "$REPO/tests/java/programs/Pool.java" -- Pool 6,0 5 ;;
    west) record job/west --source "$REPO/tests/java/programs/Pool.java" \
        --trace-calls 'sd::ops::matmul::*' -- Pool 3,2,7,1,4 ;;
    esac
}

record_all() {
    mkdir job
    in_pairs scene first moved changed nudged crowd shuffled floored east west
}

setup_file() {
    prepare record_all
}

compared() {
    oplog-compare --json "$1" "$2" | jq --compact-output --raw-output "$3"
}

@test "tasks that changed threads are identical, and every stream has a partner" {
    assert_equal "$(sort moved.out)" "$(sort first.out)"
    assert_equal "$(compared first.db moved.db '.verdict, all(.streams[]; .a.ops == .b.ops)')" $'identical\ntrue'
    assert_equal "$(compared first.db moved.db '[.streams[].a.ops] | add')" "$(sql first 'SELECT count(*) FROM op')"
    run -0 oplog-compare first.db moved.db
    [[ $output =~ paired\ +A:\ [0-9]+\ ops\ from\ op\ [0-9]+,\ on\ thread\ pool- ]]
}

@test "they pair by nearness where no bits are the same" {
    run -1 cmp -s <(sort nudged.out) <(sort first.out)
    assert_equal "$(compared first.db nudged.db 'all(.streams[]; .a.ops == .b.ops), .rtol < 1e-4')" $'true\ntrue'
}

@test "a task that changed, and changed threads, is blamed" {
    assert_equal "$(diff <(sort changed.out) <(sort first.out) | grep -c '^<')" 1
    assert_equal "$(compared first.db changed.db '.verdict, (.cause.b | .op, .caller.line, .inputs[1].max)')" \
        "$(printf '%s\n' different mul_scalar "$(line_of Pool '// scale')" 2)"
}

@test "hundreds of tasks from one queue pair, in both of the JDK's pools and in a thread's own loop" {
    assert_equal "$(compared crowd.db shuffled.db '.verdict, all(.streams[]; .a.ops == .b.ops)')" $'identical\ntrue'
    assert_equal "$(compared crowd.db floored.db '.verdict, .cause.b.caller.line, all(.streams[]; .a.ops == .b.ops)')" \
        "$(printf '%s\n' different "$(line_of Crowd '// floor')" true)"
}

@test "a folder of logs compares as one run, and a task with no partner is named" {
    assert_equal "$(compared first.db job .verdict)" identical
    assert_equal "$(compared job job .verdict)" identical
    mkdir part
    cp job/west.db part
    assert_equal "$(compared part job '.verdict, ([.streams[] | select(.a == null).b.ops] | add)')" \
        "different"$'\n'"$(sql job/east 'SELECT count(*) FROM op')"
    assert_contains "$(oplog-compare part job)" "alone     A: no partner"
}

@test "a folder holds every op of its logs, whole, in the order of the clock" {
    oplog-export --format jsonl job >job.jsonl
    [[ -s job.jsonl ]]
    diff <(jq -c 'del(.id, .start_ns)' job.jsonl | sort) \
        <(for host in east west; do oplog-export --format jsonl "job/$host.db"; done |
            jq -c 'del(.id, .start_ns)' | sort)
    assert_equal "$(jq -s 'map(.id) == [range(length)] and any(.caller.text | contains("muli"))' job.jsonl)" true
    started=$(($(sql job/east 'SELECT started_ns + min(start_ns) FROM run, op') / 1000))
    ((started / 1000000 <= EPOCHSECONDS && started / 1000000 > EPOCHSECONDS - 600))
    assert_equal "$(jq -s "map(.time_us) | index($started) != null" job.jsonl)" true
    assert_equal "$(oplog-export --format calls job)" "$(oplog-export --format calls job/west.db)"
}

@test "the shell loads a folder, and filters by process, host and executor" {
    mkdir named
    cp job/*.db named
    sqlite3 named/east.db "UPDATE process SET host = 'east', application = 'app-1', executor = '7'"
    count=$(sql job/east 'SELECT count(*) FROM op')
    for filter in "--process $(sql job/east 'SELECT pid FROM process')" "--host e*t" "--executor 7" "--application app-*"; do
        assert_equal "$(oplog named <<<"ls $filter --json" | jq -c '[length, (map(.executor) | unique)]')" \
            "[$count,[\"7\"]]"
    done
    id=$(oplog named ls --executor 7 --op matmul --json | jq '.[0].id')
    assert_contains "$(oplog named describe "$id")" "executor 7 on east"
    assert_equal "$(oplog named print "$id" in0 --json | jq -c '.values | unique')" "[1]"
}

@test "a timeline keeps apart two hosts' processes that have one pid" {
    cp -r job twins
    for host in east west; do sqlite3 "twins/$host.db" "UPDATE process SET host = '$host', pid = 7"; done
    oplog-export --format perfetto twins >twins.json
    for host in east west; do
        pid=$(jq --arg name "pid 7 on $host: " '.traceEvents[] | select(.args.name // "" | startswith($name)).pid' twins.json)
        assert_equal "$((pid % 10000000))" 7
        assert_equal "$(jq "[.traceEvents[] | select(.pid == $pid and .args.id)] | length" twins.json)" \
            "$(sql "job/$host" 'SELECT count(*) FROM op')"
    done
}

@test "a folder shows what its logs lack, and refuses a copy or a file that is no log" {
    cp -r job lacking
    sqlite3 lacking/west.db "UPDATE run SET ending = NULL; INSERT INTO loss VALUES ('ops', 'gone', 3, NULL)"
    run -3 oplog-compare first.db lacking
    assert_contains "$output" "west.db: gone: 3"
    assert_contains "$output" "cut short"
    cp lacking/east.db lacking/copy.db
    capture it oplog lacking info
    assert_refused it oplog "are the same recording"
    echo text >lacking/copy.db
    capture it oplog lacking info
    assert_refused it oplog "copy.db is not an oplog log"
}
