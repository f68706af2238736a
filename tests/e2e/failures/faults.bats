#!/usr/bin/env bats
# Whatever befalls the recorder, the JVM gets its result, and the log is sound and says what it lacks.

load ../lib/common
load ../lib/machine
load fault_scenes

# Far above any real pause, even on a busy machine, and half of the limit on a single wait.
LONGEST_PAUSE_MS=10000

setup_file() {
    # The two lanes take about as long as each other.
    prepare in_pairs play visits signals large disks crowd launch_killed pinned launch_stopped \
        sanitized stalled front_killed full impatient
}

java_ops() {
    awk '{ ops += $4 } END { print ops }' "$1.java"
}

assert_right_results() {
    cat "$1.java"
    assert_equal "$(awk '{ print $5, $6 }' "$1.java" | sort -u)" "wrong 0"
}

assert_unharmed() {
    assert_right_results "$1"
    (($(sort -nk8 "$1.java" | awk 'END { print $8 }') < LONGEST_PAUSE_MS))
}

# The k-th op of each of Load's threads leaves k in its array.
assert_counts_up() {
    assert_equal "$(sql "$1" "
        SELECT count(*) FILTER (WHERE min IS NOT k OR max IS NOT k), count(*) > 0 FROM (
            SELECT min, max, status, row_number() OVER (PARTITION BY thread ORDER BY op.id) AS k
            FROM op LEFT JOIN operand ON operand.op = op.id AND output
            LEFT JOIN content ON content.id = content)
        WHERE status = 0")" "0|1"
}

assert_all_there() {
    assert_right_results "$1"
    assert_complete "$1"
    assert_equal "$(logged_ops "$1")" "$(java_ops "$1")"
    assert_counts_up "$1"
}

# assert_admits NAME TEXT: the shell shows the text, and the log cannot vouch even for itself.
assert_admits() {
    assert_contains "$(oplog "$1.db" info)" "$2"
    run -3 oplog-compare "$1.db" "$1.db"
    assert_contains "$output" "$2"
}

# assert_warns NAME TEXT: the same, and it is a warning too.
assert_warns() {
    assert_admits "$@"
    assert_contains "$(oplog "$1.db" warning check --json |
        jq -r '.[] | select(.kind == "lost").message')" "$2"
}

assert_sound() {
    assert_equal "$(sql "$1" 'PRAGMA integrity_check; PRAGMA foreign_key_check')" ok
    oplog-export --format jsonl -o "$1.jsonl" "$1.db"
    assert_equal "$(wc -l <"$1.jsonl")" "$(logged_ops "$1")"
    rm "$1.jsonl"
    assert_counts_up "$1"
}

# The log still has all that it was seen to have before the fault.
assert_cut_short() {
    assert_unharmed "$1"
    assert_sound "$1"
    has_logged "$1" "$(<"$1.before")"
    assert_warns "$1" "cut short"
}

assert_stopped() {
    assert_unharmed "$1"
    assert_sound "$1"
    has_logged "$1" "$(<"$1.before")"
    assert_complete "$1"
    assert_admits "$1" "stopped while the program ran on"
}

# Java's count less the log's is the loss that is stored and shown, and the last op is whole again.
assert_counted_loss() {
    assert_unharmed "$1"
    local lost=$(($(java_ops "$1") - $(logged_ops "$1")))
    ((lost > 0))
    assert_equal "$(sql "$1" "SELECT count FROM loss WHERE kind = 'ops'")" "$lost"
    assert_contains "$(<"$1.err")" "ops that ran but are not in the log: $lost"
    assert_warns "$1" "ops that ran but are not in the log: $lost"
    assert_equal "$(sql "$1" "SELECT id + 1, outputs ->> '\$[0].max', stackTrace LIKE '%Load.add%'
                              FROM OpLogEvent ORDER BY id DESC LIMIT 1")" "$(java_ops "$1")|50.0|1"
}

@test "a recorder that is killed under load leaves a log that says so" {
    assert_cut_short killed
}

@test "a launch whose recorder is killed says so, and exits with the command's status" {
    assert_cut_short launch-killed
    assert_contains "$(<launch-killed.err)" "the recorder died"
    assert_exit launch-killed 7
}

@test "a recorder that is stopped, and killed while a thread waits for it, lets the JVM go" {
    assert_cut_short holding
    assert_equal "$(java_ops holding)" $((50 + 1 + 100))
}

@test "a recorder that is interrupted under load closes its log, with no gap" {
    assert_stopped interrupted
    assert_exit interrupted 0
}

@test "killing the oplog-bpf that launched a JVM closes the log, and the JVM runs on" {
    assert_stopped front-killed
}

@test "a recorder that is stopped and continued counts exactly what it missed" {
    assert_counted_loss continued
    assert_counted_loss launch-stopped
    assert_exit launch-stopped 7
    assert_equal "$(sql launch-stopped 'SELECT ending FROM run')" finished
}

@test "Ctrl-C again gets out of a launch whose recorder is stopped" {
    assert_exit impatient 7
    assert_contains "$(<impatient.err)" "not waiting for the recorder"
    assert_equal "$(sql impatient 'SELECT exit_status FROM run')" 7
}

@test "a stalled disk lets the JVM go, and the loss is counted exactly" {
    assert_counted_loss stalled
    assert_contains "$(<stalled.err)" "writing stalled.db has stalled"
    assert_exit stalled 7
}

@test "a slow disk loses nothing" {
    assert_exit slow-disk 0
    assert_all_there slow
}

@test "a full disk ends the recording, and the launch exits with the command's status" {
    need_namespaces
    assert_unharmed full
    assert_exit full 7
    assert_contains "$(<full.err)" "the program runs on: "
    grep -q 'full.db: database or disk is full\|full.db-spool: No space left' full.err
    assert_contains "$(<full.info)" "cut short"
    assert_sound full
    assert_warns full "cut short"
}

@test "the file-size limit ends the recording, and the JVM runs on" {
    assert_unharmed limited
    assert_exit limited 2
    assert_contains "$(<limited.err)" "File too large"
    assert_sound limited
    assert_warns limited "cut short"
}

@test "eight threads with 80,000 tiny ops, and 3,000 short-lived threads, lose nothing" {
    assert_all_there crowd
    assert_equal "$(sql crowd 'SELECT ops, count(*) FROM (SELECT count(*) AS ops FROM op
                               GROUP BY thread) GROUP BY ops')" $'2|3000\n10000|8'
}

@test "eight threads and the recorder on one core lose nothing" {
    assert_all_there pinned
    assert_equal "$(logged_ops pinned)" $((8 * 1000 + 8 * 25))
    run -0 oplog-compare pinned.db pinned.db
}

@test "an array of 1 GiB is kept whole" {
    assert_right_results large
    assert_complete large
    marks=$((1024 * MEBIBYTE / 1000000))
    assert_equal "$(jq -c .values large.marks)" "[$(seq -s, "$marks")]"
    assert_equal "$(sql large "SELECT bytes, CAST(round(mean * bytes / 4) AS INTEGER)
                               FROM content WHERE id = 1")" "$((1 << 30))|$((marks * (marks + 1) / 2))"
}

@test "two recorders on one JVM each get every op, also after the other has left" {
    assert_all_there first
    assert_all_there second
    assert_equal "$(logged_ops first) $(logged_ops second)" "8000 8500"
}

@test "attaching and detaching 50 times changes no weight, and loses no op in between" {
    attaches_quickly || skip "needs uprobe_multi: classic probes take many seconds to come off"
    assert_exit rounds 0
    read -r _ rounds _ counted _ wrong < <(tail -n 1 rounds.out)
    assert_equal "$counted $wrong" "$rounds 0"
    visits=(visit-*.status)
    assert_equal "${#visits[@]}" 50
    for visit in "${visits[@]%.status}"; do
        assert_exit "$visit" 0
        assert_contains "$(<"$visit.err")" "nothing lost"
        sql "$visit" "SELECT id - lag(id) OVER by_id, count - lag(count) OVER by_id FROM (
                          SELECT id, outputs ->> '\$[0].max' AS count FROM OpLogEvent
                          WHERE outputs ->> '\$[0].shape' = '[7]')
                      WINDOW by_id AS (ORDER BY id) LIMIT -1 OFFSET 1" >>round-lengths
    done
    # From each op that counts a round to the next, every log has the same number of ops.
    [[ $(sort -u round-lengths) =~ ^[0-9]+\|1\.0$ ]]
}

@test "the recorder under ASan and UBSan records awkward arrays with no report" {
    assert_awkward sanitized
    assert_complete sanitized
    run -1 grep -e Sanitizer -e 'runtime error' sanitized.err
    assert_contains "$(ldd "$PROGRAMS/sanitized/oplog-bpf")" libasan
}
