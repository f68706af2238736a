#!/usr/bin/env bats
# What cannot work is refused in one line, with exit status 2.

load ../lib/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "no such pid" {
    need_root
    pid=$(</proc/sys/kernel/pid_max)
    capture it "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -p "$pid"
    assert_refused it oplog-bpf "$pid"
    [[ ! -e oplog.db ]]
}

@test "a log that cannot be written, and the command does not run" {
    need_root
    capture it oplog-bpf -o no/such/folder.db -- touch ran
    assert_refused it oplog-bpf no/such/folder.db
    [[ ! -e ran ]]
}

@test "a command that is not found, and the last log stays" {
    need_root
    echo precious >oplog.db
    capture it oplog-bpf -- no-such-command
    assert_refused it oplog-bpf no-such-command
    assert_equal "$(<oplog.db)" precious
}

@test "a file that is not a log" {
    echo "some text" >text.db
    sqlite3 foreign.db 'CREATE TABLE op (id)'
    for file in text.db foreign.db; do
        capture it oplog-export --format jsonl "$file"
        assert_refused it oplog-export "$file is not an oplog log"
        capture it oplog-compare "$file" "$file"
        assert_refused it oplog-compare "$file is not an oplog log"
    done
}

@test "a log that does not exist is not created by reading it" {
    capture it oplog-export --format jsonl absent.db
    assert_refused it oplog-export absent.db
    [[ ! -e absent.db ]]
}

@test "an option's bad value is named" {
    for option in --values --budget --duration --from -p; do
        capture it oplog-bpf "$option" plenty -- true
        assert_refused it oplog-bpf plenty
    done
}

@test "every program shows a command to try when given none, and has --help and --version" {
    for program in oplog-{bpf,export,compare}; do
        capture it "$program"
        assert_refused it "$program" "$program "
        capture it "$program" --no-such-option
        assert_refused it "$program" --no-such-option
        run -0 "$program" --help
        assert_contains "$output" Example
        run -0 "$program" --version
        [[ $output =~ ^$program\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    done
}
