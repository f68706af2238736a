#!/usr/bin/env bats
# The commands of docs/tutorial.md, as they stand there.

load ../lib/common

PAGE=$REPO/docs/tutorial.md

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Only a comparison may fail, by finding that the runs differ or were not all kept.
commands() {
    sed -n 's/^    \$ //p' "$PAGE" | sed '/^oplog-compare/s/$/ || (($? != 2))/'
}

@test "every command runs, and the runs part in the rounding of their first weights" {
    need_root
    mkdir build
    ln -s "$ALL_JARS" build/jars
    ln -s "$REPO/examples" .
    JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 capture tutorial bash -e <(commands)
    assert_exit tutorial 0
    assert_equal "$(grep -c "nothing lost" tutorial.err)" 4
    assert_equal "$(oplog-compare --json beta7.db M1.1.db | jq -c '[.cause, .first_bits.a.id, .first_bits.a.op]')" \
        '[null,1,"distribution_gaussian"]'
    [[ -s report.html ]]
}

# Each processor rounds in its own way, so this reads the logs that the page was written from.
@test "each line of output that the page shows is printed" {
    tar -xf "$REPO/tests/logs/tutorial.tar.xz"
    capture tutorial bash -e <(echo cat printed && commands | grep ^oplog)
    assert_exit tutorial 0
    while IFS= read -r line; do
        assert_contains "$(<tutorial.out)" "$line" >/dev/null || { echo "not printed: $line" && return 1; }
    done < <(sed -n '/^    \$ /d; s/^    //p' "$PAGE")
}
