#!/usr/bin/env bats
# The script behind `make demo`.

load ../lib/common

@test "the demo records two releases, and blames the L2 that one of them ignores" {
    examples=$REPO/examples
    ln -s "$PROGRAMS"/oplog-* .
    BUILD=$PWD capture demo "$examples/demo"
    assert_exit demo 0
    assert_equal "$(grep -c "nothing lost" demo.err)" 2
    line=$(grep -nF net.fit "$examples/Demo.java" | cut -d: -f1)
    assert_contains "$(grep '^different' demo.out)" "axpy at Demo.java:$line"
    assert_contains "$(<demo.out)" "A: alpha = 0.001"
    assert_contains "$(<demo.out)" "B: alpha = 0.05"
    assert_contains "$(<demo.out)" "net.fit(inputs, answers);"
}
