#!/usr/bin/env bats
# The commands of docs/tutorial.md, as they stand there.

load ../lib/common

PAGE=$REPO/docs/tutorial.md

follow() {
    mkdir build
    ln -s "$ALL_JARS" build/jars
    ln -s "$REPO/examples" .
    # Only a comparison may fail, by finding that the runs differ or were not all kept.
    sed -n 's/^    \$ //p' "$PAGE" | sed '/^oplog-compare/s/$/ || (($? != 2))/' >commands
    JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 capture tutorial bash -e commands
}

setup_file() {
    prepare follow
}

@test "every command runs, and the runs part in the rounding of their first weights" {
    assert_exit tutorial 0
    assert_equal "$(grep -c "nothing lost" tutorial.err)" 4
    assert_equal "$(oplog-compare --json beta7.db M1.1.db | jq -c '[.cause, .first_bits.a.id, .first_bits.a.op]')" \
        '[null,1,"distribution_gaussian"]'
    [[ -s report.html ]]
}

@test "each line of output that the page shows is printed" {
    [[ $(grep -c '^score 1.89116\(10841751099\|06073379517\)$' tutorial.out) == 4 ]] ||
        skip "this processor rounds otherwise than the page's"
    while IFS= read -r line; do
        assert_contains "$(<tutorial.out)" "$line" >/dev/null || { echo "not printed: $line" && return 1; }
    done < <(sed -n '/^    \$ /d; s/^    //p' "$PAGE")
}
