#!/usr/bin/env bats
# An op's time is its own, and not the recorder's. Only shares of Java's own clock are tested.

load ../lib/common

setup_file() {
    prepare record timed --values summary -- Timed
}

# shares OP: for each call, the percentage of the time that Java saw which the log gives the op.
shares() {
    paste <(ops timed ".[] | select(.op == \"$1\") | .duration_ns") <(grep "^took $1 " timed.out) |
        awk '{ printf "%d\n", 100 * $1 / $4 }' | sort -n
}

@test "copying a large input and output is no part of an op's time" {
    assert_complete timed
    assert_equal "$(ops timed 'map(select(.op == "scatter_add") | .inputs[0].max, .outputs[0].max)')" \
        "[0,1,1,2,2,3,3,4,4,5]"
    mapfile -t percents < <(shares scatter_add)
    ((percents[0] < 10))
}

@test "an op's own work is" {
    mapfile -t percents < <(shares matmul)
    assert_equal "${#percents[@]}" 5
    ((percents[4] > 60 && percents[4] < 100))
}
