#!/usr/bin/env bats
# The shell's run and attach, and breakpoints.

load ../lib/common

# script NAME: runs the commands on standard input, and keeps their answers in NAME.out.
script() {
    capture "$1" oplog --json
    cat "$1.err"
}

# answer NAME NUMBER FILTER: a jq filter's view of the answer to a command, counted from 1.
answer() {
    sed -n "$2p" "$1.out" | jq --compact-output --raw-output "$3"
}

STOP='"\(.state) \(.breakpoint) \(.when) \(.op.id) \(.op.op)"'

@test "at a terminal: set, hit, disable, enable, delete, Ctrl-C, and a kill of the shell" {
    "${TIME_LIMIT[@]}" "$PYTHON" -B "$BATS_TEST_DIRNAME/drive_breakpoints.py" \
        "$(line_of Counter 'array.addi(1)')" "${JVM[@]}"
}

@test "nonfinite stops after each op that makes one, and ignored hits only count" {
    script nan <<END
break nonfinite --ignore 1
run -o nan.db --source $REPO/tests/java/programs/Troubles.java -- ${JVM[*]@Q} Troubles
print out0
list Troubles.java
ignore 1 3
continue
continue
break
END
    assert_exit nan 0
    assert_equal "$(answer nan 2 '"\(.when) \(.op.op) \(.op.status) \(.op.caller.line)"')" \
        "after exp ok $(line_of Troubles 'nonfinite exp')"
    assert_contains "$(answer nan 2 .message)" 1000
    assert_contains "$(answer nan 2 .op.caller.text)" "Transforms.exp(large, true)"
    assert_equal "$(answer nan 3 '.values[1]')" Infinity
    assert_equal "$(answer nan 6 .op.caller.line)" "$(line_of Troubles 'nonfinite div_scalar')"
    assert_equal "$(answer nan 7 '"\(.state) \(.exit_status)"')" "ended 0"
    # One divide, three exps, the sum of opposite Infs and one div_scalar.
    assert_equal "$(answer nan 8 '.[0].hits')" 6
}

@test "two threads stop by turns, and a stop is neither an op's time, nor a call's, nor a hang" {
    {
        echo "break op im2col"
        echo "run -o twins.db --hang-after 900ms --trace-calls 'execCustomOp*' -- ${JVM[*]@Q} Twins"
        eventually has_two_stops
        sleep 1.5
        printf '%s\n' continue delete continue
    } | script twins
    assert_equal "$({ answer twins 2 .op.thread && answer twins 3 .op.thread; } | sort | xargs)" \
        "DOUBLE FLOAT"
    assert_equal "$(answer twins 5 .state)" ended
    assert_complete twins
    assert_equal "$(sql twins 'SELECT count(*) FROM snapshot')" 0
    assert_equal "$(sql twins 'SELECT max(duration_ns) < 1.5e9 FROM op')" 1
    assert_equal "$(sql twins 'SELECT max(duration_ns) < 1.5e9 FROM call')" 1
}

has_two_stops() {
    [[ -s twins.out && $(sql twins 'SELECT count(*) FROM op WHERE status = 3') == 2 ]]
}

@test "attached: a stop that came unasked is shown, and the JVM outlives detach and a killed recorder" {
    start jvm "${JVM[@]}" Prompted
    await jvm.out user
    start shell oplog --json
    for round in 1 2; do
        tell shell "break op add_scalar"
        tell shell "attach ${PIDS[jvm]} -o attached.db"
        eventually has_answers $((round * 6 - 4))
        tell jvm "$round"
        eventually is_stopped
        tell shell continue
        tell shell "print in1"
        eventually has_answers $((round * 6 - 2))
        assert_equal "$(answer shell $((round * 6 - 3)) "$STOP")" "stopped $round before 0 add_scalar"
        assert_equal "$(answer shell $((round * 6 - 2)) .values)" "[$round]"
        assert_equal "$(grep -c total jvm.out)" $((round - 1))
        if ((round == 1)); then
            tell shell detach
        else
            "${AS_ROOT[@]}" kill -KILL "$(recorder_of attached)"
            tell shell continue
        fi
        tell shell delete
        await jvm.out "total $((round * (round + 1) / 2))"
        eventually has_answers $((round * 6))
        assert_equal "$(answer shell $((round * 6 - 1)) .state)" detached
    done
    finish shell
    finish jvm
    assert_exit jvm 0
}

has_answers() {
    (($(wc -l <shell.out) >= $1))
}

is_stopped() {
    grep -qs 'tracing stop' "/proc/${PIDS[jvm]}"/task/*/status
}

@test "kill ends the command and its JVM where they stand, and the shell can run another" {
    script killed <<END
break op neg
run -o killed.db sh -c '"\$@"; true' sh ${JVM[*]@Q} Counter
kill
ls
run -o other.db sh -c 'exit 7' --json
END
    assert_equal "$(answer killed 2 "$STOP")" "stopped 1 before 1 neg"
    assert_equal "$(answer killed 3 '"\(.state) \(.exit_status)"')" "ended $((128 + $(kill -l TERM)))"
    assert_equal "$(answer killed 4 'map(.status)')" '["ok","unfinished"]'
    assert_equal "$(answer killed 5 '"\(.log) \(.exit_status)"')" "other.db 7"
}

@test "commands that make no sense are refused" {
    for refusal in "continue|start one with run" "where|no program is stopped" "enable 3|no breakpoint '3'" \
        "break matmul|op NAME" "break op|op NAME" "break A.java:0|not a file and its lines" \
        "ignore 1|and a count" "run|takes a command" "attach|process id"; do
        capture it oplog <<<"${refusal%|*}"
        assert_refused it oplog "${refusal#*|}"
    done
    capture it oplog run --version
    assert_exit it 0
    capture it oplog run no-such-program
    assert_exit it 2
    assert_contains "$(<it.err)" "command not found"
}
