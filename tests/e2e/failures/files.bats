#!/usr/bin/env bats
# A log's files under slow readers, deletion, power cuts, read-only media and too little memory.
# shellcheck disable=SC2016 # inner shells expand them

load ../lib/common
load fault_scenes

IN_NAMESPACE=("${AS_ROOT[@]}" unshare --mount --propagation private)

record_large() {
    record large -- Load <<<"large add 1 1 $((32 * MEBIBYTE)) 1"
    record small -- Prompted <<<5
}

setup_file() {
    prepare record_large
}

need_mounts() {
    "${IN_NAMESPACE[@]}" true || skip "needs mount namespaces"
}

# power_cut NAME COMMAND...
power_cut() {
    need_mounts
    [[ -e /dev/loop-control && -x /usr/sbin/mkfs.ext4 ]] || skip "needs loop devices and mkfs.ext4"
    "${TIME_LIMIT[@]}" "${IN_NAMESPACE[@]}" "$BATS_TEST_DIRNAME/power-cut" "$1" \
        env --unset=SUDO_UID PATH="$PATH" "${@:2}"
}

# The n-th op of a Load's add leaves n in every element.
assert_counts_to() {
    assert_equal "$(sql "$1" 'PRAGMA integrity_check')" ok
    assert_equal "$(sql "$1" "SELECT count(*), sum(outputs ->> '\$[0].min' = id + 1)
                              FROM OpLogEvent")" "$2|$2"
    assert_equal "$(oplog "$1.db" print $(($2 - 1)) 'out0[0:1]' --json | jq -c .values)" "[$2]"
}

@test "a stalled export keeps its view to the end, and the recorder says that the WAL grows" {
    # Half of the budget is packed into the log while it is read.
    launch stalled --budget 160M --keep first
    work stalled.first "add 1 1 1024 1500"
    eventually has_logged stalled 1500
    start slow sh -c 'oplog-export --format jsonl stalled.db |
                      { read -r line && echo reading >&2 && read -r _ <&4; echo "$line"; cat; }' \
        4<>"$(mkfifo go && echo go)"
    await slow.err reading
    work stalled.flood "add 1 1 $MEBIBYTE 160"
    await stalled.err "stalled.db-wal grows until it is done"
    finish stalled
    echo >go
    finish slow
    jq -se 'map(.outputs[0].values | unique) == [range(1500) | [. + 1]]' slow.out
    assert_equal "$(grep -c damaged slow.err)" 0
    assert_complete stalled
    assert_equal "$(logged_ops stalled)" 1660
}

@test "a log deleted with its folder, even the current one, is put back whole" {
    mkdir -p target/logs
    capture cleaned env --chdir=target/logs oplog-bpf -o run.db -- \
        sh -c 'cd ../.. && rm -r target && "$@"' - "${JVM[@]}" Load <<<"it add 1 1 $MEBIBYTE 50"
    assert_exit cleaned 0
    assert_contains "$(<cleaned.err)" "has been put back whole"
    assert_contains "$(<cleaned.err)" "nothing lost"
    assert_equal "$(stat -c '%n %a %u' target/logs/*)" "target/logs/run.db 600 $EUID"
    assert_counts_to target/logs/run 50
}

@test "a launch whose log is lost or displaced says so and fails, unless its command has failed" {
    capture displaced oplog-bpf -o displaced.db -- \
        sh -c 'rm displaced.db && echo mine >displaced.db'
    assert_exit displaced 2
    assert_equal "$(<displaced.db)" mine
    assert_contains "$(<displaced.err)" "the log is saved as $(realpath displaced.db.saved-*)"

    for code in 0 7; do
        rm -f blocked && mkdir blocked
        capture lost oplog-bpf -o blocked/run.db -- \
            sh -c "rm -r blocked && touch blocked; exit $code"
        assert_exit lost $((code ? code : 2))
        assert_contains "$(<lost.err)" "the log is lost"
    done
}

@test "a launch whose recorder dies while the log is deleted says that it is lost" {
    start orphan oplog-bpf -o orphan.db -- cat
    await orphan.err recording
    recorder=$(recorder_of orphan)
    rm orphan.db*
    "${AS_ROOT[@]}" kill -KILL "$recorder"
    await orphan.err "the log is lost"
    finish orphan
    assert_exit orphan 2
}

@test "a closed log survives a power cut" {
    power_cut closed oplog-bpf -o run.db -- "${JVM[@]}" Load <<<"it add 1 1 $MEBIBYTE 50"
    assert_equal "$(echo closed/*)" closed/run.db
    assert_equal "$(sql closed/run 'SELECT ending FROM run')" finished
    assert_counts_to closed/run 50
}

@test "a change by oplog-index survives a power cut" {
    power_cut indexed \
        sh -c 'cp ../small.db run.db && sync -f . && oplog-index --skip my.own. run.db'
    assert_equal "$(echo indexed/*)" indexed/run.db
    assert_contains "$(oplog-index --list-skips indexed/run.db)" my.own.
    assert_equal "$(sql indexed/run 'PRAGMA integrity_check')" ok
}

@test "a power cut while recording costs only the tail" {
    start cut-load "${JVM[@]}" Load
    await cut-load.out ready
    # The large arrays are in the spool, and the small ones after them in the WAL.
    power_cut cut bash -c '
        oplog-bpf -o run.db -p "$1" 2>../cut.err &
        until grep -q recording ../cut.err; do sleep 0.1; done
        echo "it add 1 1 $2 90 more add 1 1 4 10" >../cut-load.in
        until [[ $(sqlite3 -readonly run.db "SELECT count(*) FROM op") == 100 ]]; do sleep 0.1; done
        sleep 5
        kill -KILL $!' - "${PIDS[cut-load]}" "$MEBIBYTE"
    assert_equal "$(oplog cut/run.db info --json | jq -c '[.ending, .ops]')" '["cut",100]'
    assert_equal "$(sql cut/run 'PRAGMA integrity_check')" ok
    assert_equal "$(oplog cut/run.db print 89 'out0[0:1]' --json | jq -c .values)" "[90]"
}

@test "syncs that take seconds lose no op" {
    launch syncing
    for thread in oplog-collect oplog-sync; do
        start "$thread" "${AS_ROOT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/slow_disk.py" \
            "$(recorder_of syncing)" "$thread" 3 sync
        await "$thread.out" slowing
    done
    work syncing "add 1 1 $MEBIBYTE 200"
    finish oplog-collect
    finish oplog-sync
    finish syncing
    assert_complete syncing
    assert_equal "$(grep -c stalled syncing.err)" 0
    assert_counts_to syncing 200
}

@test "copies of an unclosed log open on read-only media, with or without the -wal" {
    need_mounts
    launch unclosed
    work unclosed "add 1 1 4 20"
    eventually has_logged unclosed 20
    mkdir -p media/{with,without}
    cp unclosed.db unclosed.db-wal small.db media/with
    cp unclosed.db media/without
    finish unclosed
    read_only() {
        "${IN_NAMESPACE[@]}" sh -c 'mount --bind -o ro media media && "$@"' - \
            "$PROGRAMS/$1" "${@:2}"
    }
    assert_equal "$(read_only oplog-export --format jsonl media/with/unclosed.db |
        jq -s 'map(.outputs[0].values[0]) == [range(20) + 1]')" true
    assert_equal "$(read_only oplog media/with info --json | jq .ops)" 21
    assert_equal "$(read_only oplog media/without/unclosed.db info --json | jq -r .ending)" cut
    run -3 read_only oplog-compare media/with/unclosed.db media/without/unclosed.db
    run -0 read_only oplog-index --list-skips media/with/unclosed.db
}

@test "an export into an existing file makes it private, and never goes into a log's -wal" {
    seq 100000 >existing
    chmod 666 existing
    oplog-export --format jsonl -o existing small.db
    assert_equal "$(stat -c %a existing) $(jq -c '.outputs[0].values' existing)" "600 [5]"
    "${AS_ROOT[@]}" install -o 61236 -m 666 /dev/null theirs
    capture theirs oplog-export --format jsonl -o theirs small.db
    assert_refused theirs oplog-export "is another user's"
    cp small.db parted.db && touch parted.db-wal
    capture parted oplog-export --format jsonl -o parted.db-wal small.db
    assert_refused parted oplog-export "is part of a log"
}

@test "every reader says so when memory runs out, at any limit" {
    mkdir sources
    { echo 'class Long {' && seq -f '    int field%.0f;' 200000 && echo '}'; } >sources/Long.java
    for command in "oplog-export --format npy -o arrays large.db" "oplog large.db print 0 out0" \
        "oplog-compare --html page.html large.db small.db" "oplog-index indexed.db sources"; do
        refusals=0
        for ((mebibytes = 8; mebibytes <= 48; mebibytes += 2)); do
            rm -f indexed.db*
            # shellcheck disable=SC2086 # a command and its words
            capture short prlimit --as=$((mebibytes << 20)) $command
            # Below some limit the dynamic linker cannot load the program.
            [[ $(<short.status) != [01] && $(<short.status) != 127 ]] || continue
            echo "$command, in $mebibytes MiB"
            assert_exit short 2
            assert_contains "$(tail -n 1 short.err)" "out of memory"
            refusals=$((refusals + 1))
        done
        ((refusals > 0))
    done
}

@test "an endless line on the shell's input is refused" {
    capture endless prlimit --as=$((256 << 20)) oplog small.db </dev/zero
    assert_refused endless oplog "longer than 1 MiB"
}
