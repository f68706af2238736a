#!/usr/bin/env bats
# What oplog-bpf's options keep and leave out. Counter's round r makes r + 1, its negative and a sum.

load ../lib/common

record_all() {
    record full -- Counter
}

setup_file() {
    prepare record_all
}

# The ids of the ops that have a field in all of their arrays.
ids_with() {
    ops "$1" "map(select(all(.inputs[], .outputs[]; has(\"$2\"))) | .id)"
}

assert_all_listed() {
    local listing='map([.id, .op, .caller.line, (.inputs, .outputs | map([.dtype, .shape]))])'
    assert_complete "$1"
    assert_equal "$(ops "$1" "$listing")" "$(ops full "$listing")"
}

@test "by default every value is kept" {
    assert_complete full
    assert_equal "$(ops full 'map(.op) | join(" ")')" "$(echo add_scalar\ neg\ reduce_sum{,,,})"
    assert_equal "$(ops full 'map(.outputs[0].values | unique[])')" \
        '[1,-1,-1000,2,-2,-2000,3,-3,-3000,4,-4,-4000]'
}

@test "--values summary keeps hashes and statistics, but no values" {
    record summary --values summary -- Counter
    assert_all_listed summary
    assert_equal "$(ops summary '[.[] | .inputs[], .outputs[] | has("values")] | unique')" '[false]'
    assert_equal "$(ops summary 'map(.outputs[0].hash)')" "$(ops full 'map(.outputs[0].hash)')"
    assert_equal "$(ops summary '.[4].outputs[0] | [.min, .max, .mean, .l2 == (4000 | sqrt)]')" \
        '[-2,-2,-2,true]'
}

@test "--values none keeps only types and shapes" {
    record none --values none -- Counter
    assert_all_listed none
    assert_equal "$(ops none '[.[] | .inputs[], .outputs[] | [.missing, .hash, .values]] | unique')" \
        '[["omitted",null,null]]'
}

@test "with --keep first, past --budget only tiny arrays keep their values, and the recorder says so" {
    # Room for three arrays of 4,000 bytes: the zeros, and round 0's two results.
    record budget --budget 13000 --keep first -- Counter
    assert_all_listed budget
    assert_contains "$(<budget.err)" budget
    assert_equal "$(ops budget 'map(select(.outputs[0].values) | .id)')" '[0,1,2,5,8,11]'
    assert_equal "$(ops budget 'map(.outputs[0].hash)')" "$(ops full 'map(.outputs[0].hash)')"
}

@test "--op keeps values only for the ops that match" {
    record glob --op 'n?g*' -- Counter
    assert_all_listed glob
    assert_equal "$(ids_with glob values)" '[1,4,7,10]'
    assert_equal "$(ops glob '.[0].outputs[0] | [.missing, .hash]')" '["omitted",null]'
}

@test "--from and --to keep values only between them, both included" {
    record range --from 3 --to 7 -- Counter
    assert_all_listed range
    assert_equal "$(ids_with range values)" '[3,4,5,6,7]'
    assert_equal "$(ops range '.[2, 8].outputs[0] | [.missing, .hash]' | uniq)" '["omitted",null]'
}

@test "oplog-export picks ops by --op, --from and --to" {
    run -0 oplog-export --format jsonl --op '*_s*' --from 2 --to 6 full.db
    assert_equal "$(jq -cs 'map(.id)' <<<"$output")" '[2,3,5,6]'
}

@test "--skip moves the site outward" {
    site='map(.site | "\(.class).\(.method):\(.line)") | unique[]'
    record skip --skip org.nd4j --skip Counter\$Library -- Counter
    assert_equal "$(ops skip "$site")" "Counter.main:$(line_of Counter 'Library.round(')"
    assert_equal "$(ops full 'map(.site.method == "main") | any')" false
}

@test "--duration stops recording, and the JVM runs on" {
    start jvm "${JVM[@]}" Prompted
    tell jvm 1
    await jvm.out "total 1"
    attach brief jvm --duration 3s
    tell jvm 10
    finish brief
    tell jvm 100
    finish jvm

    assert_exit brief 0
    assert_contains "$(<jvm.out)" "total 111"
    assert_equal "$(ops brief 'map(.outputs[0].values[])')" '[11]'
    assert_equal "$(sql brief 'SELECT ending FROM run')" stopped
}
