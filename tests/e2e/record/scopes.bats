#!/usr/bin/env bats
# Layers, phases, iterations and parameters. `make test-scopes` has each release on each JDK.

load ../lib/common
load ../lib/machine
load scopes

setup_file() {
    prepare record nan -- Mlp nanrow shorter
}

# values ID ARRAY: the elements of an array in nan.db.
values() {
    oplog nan.db print --json "$1" "$2" | jq -c .values
}

# first FILTER...: the id of the first such op in nan.db.
first() {
    oplog nan.db ls --json "$@" | jq '.[0].id'
}

@test "eight models on as many threads, with wrappers and truncated BPTT, while G1 moves them" {
    assert_models all "$ALL_MODELS" 4 "${MOVING_G1[@]}" -Dcollect=2
    assert_collections all 32
}

@test "a loop over layers that is interpreted, compiled by C1 and C2, and deoptimised" {
    use_jdk 17
    hurry 17 "${LIST_LOOPS[@]}"
    assert_models hurried deopt 16 "${HURRIED[@]}"
    assert_compiled "${LIST_LOOPS[@]}"
    assert_deoptimised_in_loop
}

@test "JDK 8 with beta6, which keep fields, strings and buffers in other ways" {
    use_jdk 8
    use beta6 "$JDK_BIN/java"
    assert_models old list,samediff 3 -Dturns
    id=$(oplog old.db ls --json --op subtract --phase updater | jq '.[0].id')
    assert_contains "$(oplog old.db describe "$id")" "holds W of layer 'dense0' to b of layer 'out'"
}

@test "ZGC leaves phases and a list's layer numbers, and the recorder says so once" {
    use_jdk 17
    NAMELESS=1 assert_models zgc graph,list 3 -XX:+UseZGC
    assert_equal "$(grep -c 'uses ZGC.* no names or iterations' zgc.err)" 1
    assert_equal "$(sql zgc 'SELECT count(*) FROM parameter')" 0
}

@test "a NaN in the fifth batch is warned of in iteration 4" {
    assert_contains "$(<nan.err)" "in layer 'encoder' (DenseLayer), forward pass of iteration 4"
    assert_equal "$(oplog nan.db warning check --json | jq -c '.[0].op.scope | [.layer, .phase, .iteration]')" \
        '["encoder","forward",4]'
}

@test "an element of the flat vectors is named as the one that its layer has there" {
    # W is column-major and is followed by b. The encoder is 8x16, and 'middle' is 16x16.
    element=$((8 * 16 + 16 + 7 * 16 + 3)) length=$((8 * 16 + 16 + 2 * (16 * 16 + 16) + 16 * 3 + 3))
    step=$(first --op subtract --iteration 1 --shape "$length")
    assert_contains "$(oplog nan.db print "$step" "out0[$element]")" "this element is W[3,7] of layer 'middle'"
    assert_contains "$(oplog nan.db print "$step" "in1[$element]")" "is the gradient of W[3,7] of layer 'middle'"
    assert_contains "$(oplog nan.db print "$step" 'out0[-1]')" "b[2] of layer 'head'"
    assert_contains "$(oplog nan.db describe "$step")" "holds W of layer 'encoder' to b of layer 'head'"

    product=$(first --op matmul --layer middle --iteration 2)
    assert_equal "$(values "$product" 'in1[3, 7]')" "$(values "$step" "out0[$element]")"
    assert_contains "$(oplog nan.db print "$product" 'in1[3, 7]')" "W[3,7] of layer 'middle'"
    assert_equal "$(oplog nan.db describe "$product" | grep holds | xargs -0)" "      holds W of layer 'middle'"
}

@test "a folder of logs keeps each one's parameters" {
    mkdir both
    cp nan.db both/a.db
    cp nan.db both/b.db
    sqlite3 both/b.db 'UPDATE run SET started_ns = started_ns + 1000; UPDATE parameter SET name = lower(name)'
    assert_equal "$(for id in $(oplog both ls --json --op matmul --layer head --phase forward --iteration 0 | jq '.[].id'); do
        oplog both describe "$id" | grep -o "holds . of layer 'head'" | cut -d' ' -f2
    done | xargs)" "W w"
}

@test "a breakpoint on a layer and an iteration stops there, and only there" {
    capture stop oplog --json <<END
break layer dense1 --iteration 3 --phase forward
run -o stop.db -- ${JVM[*]@Q} Scopes list 5
continue
continue
continue
continue
END
    assert_exit stop 0
    # A product, a copy, the bias and the activation. Step 3 has 103 rows, and dense1 is 7x11.
    assert_equal "$(jq -c 'objects | .op.inputs[0].shape // .state' stop.out | xargs)" \
        "[103,7] [103,11] [103,11] [103,11] ended"
}
