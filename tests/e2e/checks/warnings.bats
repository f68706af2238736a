#!/usr/bin/env bats
# What `warning check` finds, and what it must not.

load ../lib/common

ulimit -c 0

# NAME:RELEASE:VALUES:PROGRAM, where a log that is shared with other suites has all values.
RUNS=(
    train-{beta6:beta6,beta7:beta7,M1.1:M1.1,M2:M2,M2.1:M2.1}:shared:TrainAll
    Troubles{:M2.1:full,-summary:M2.1:summary,-none:M2.1:none}:Troubles
    LinspaceOnePoint:beta6:full:LinspaceOnePoint
    ViewPastBuffer:M2.1:full:ViewPastBuffer
    SortWithNaN:M2.1:shared:SortWithNaN
    GatherFarIndex:M2.1:shared:GatherFarIndex
)

record_run() {
    local words
    IFS=: read -ra words <<<"$1"
    use "${words[1]}"
    if [[ ${words[2]} == shared ]]; then
        record_once "${words[0]}" "${words[3]}"
    else
        record "${words[0]}" --values "${words[2]}" --source "$REPO/tests/java" -- "${words[3]}"
    fi
}

setup_file() {
    prepare in_pairs record_run "${RUNS[@]}"
}

# found NAME [WORD...]: "KIND OP LINE" for each warning. The line is in the program's outer method.
found() {
    oplog "$1.db" warning check --json "${@:2}" 2>/dev/null |
        jq -r '.[] | "\(.kind) \(.op.op) \(first(.op.stack[] | select(.file == "'"${1%-*}"'.java" and
                                                                    .method != "exec")).line)"'
}

message() {
    oplog "$1.db" warning check --json "${@:2}" | jq -r '.[0].message'
}

marked() {
    grep -nE '; // [a-z]+ [a-z_]+$' "$REPO/tests/java/programs/Troubles.java" |
        sed -E 's|^([0-9]+):.*// (.*)|\2 \1|'
}

@test "the three Train workloads raise no warning on any release" {
    for release in "${RELEASES[@]}"; do
        assert_exit "train-$release" 0
        assert_equal "$(grep -c score "train-$release.out")" 3
        assert_equal "$release $(oplog "train-$release.db" warning check --json)" "$release []"
    done
}

@test "LinspaceOnePoint: the op that makes the NaN, and not the two that pass it on" {
    assert_equal "$(found LinspaceOnePoint)" \
        "nonfinite linspace_random $(line_of LinspaceOnePoint '<- here')"
    assert_contains "$(message LinspaceOnePoint)" "element [0] is NaN"
    assert_contains "$(message LinspaceOnePoint)" "extra=[3,8,0]"
}

@test "ViewPastBuffer: the view, and how far it reaches" {
    assert_equal "$(found ViewPastBuffer --kind bounds)" \
        "bounds reduce_sum $(line_of ViewPastBuffer '<- here')"
    assert_contains "$(message ViewPastBuffer --kind bounds)" \
        "reaches element $((2 * 5 + 3)) of a buffer that holds 12"
}

@test "SortWithNaN: the first op to receive a NaN from Java" {
    assert_equal "$(found SortWithNaN)" "nonfinite sort $(line_of SortWithNaN '<- here')"
    assert_contains "$(message SortWithNaN)" "element [3] is NaN, from Java"
}

@test "GatherFarIndex: the index, and the crash that it causes" {
    line=$(line_of GatherFarIndex '<- here')
    assert_equal "$(found GatherFarIndex)" "bounds gather $line"$'\n'"crash gather $line"
    assert_contains "$(message GatherFarIndex)" "index 2000000000 at [1] of input 1"
}

@test "just the marked lines of Troubles get warnings" {
    assert_exit Troubles 0
    assert_equal "$(found Troubles | grep -v 'failure \(gather\|scatter\|embedding\)')" "$(marked)"
}

@test "a warning has the element and its operands, or libnd4j's text" {
    assert_equal "$(message Troubles --op divide)" \
        "makes 1 NaN in output 0, float32 [2,3]: element [1,1] is NaN; input 0 has 0 there, input 1 has 0 there"
    assert_contains "$(message Troubles --op div_scalar)" \
        "element [1,0] is Infinity; input 0 has 4 there, input 1 has 0 there"
    assert_contains "$(message Troubles --op mul_scalar)" "from Java, perhaps as a copy"
    assert_contains "$(message Troubles --op exp)" "element [1] is Infinity; input 0 has 1000 there"
    assert_equal "$(oplog Troubles.db warning --op exp --json | jq '.[].repeats')" 2
    assert_contains "$(message Troubles --op gather_nd --kind bounds)" \
        "index 4 at [1,1] of input 1 is out of range: axis 1 has the size 4"
    assert_contains "$(message Troubles --op matmul)" "xDim 3 != yDim 2"
}

@test "summaries find all but what only values can show, and that is said" {
    assert_equal "$(found Troubles-summary | grep -v 'failure \(gather\|scatter\|embedding\)')" \
        "$(marked | grep -v gather_nd)"
    capture said oplog Troubles-summary.db warning check
    assert_contains "$(<said.err)" "2 ops could not be checked for indexes"
}

@test "values that an option left out are not lost, and are said to be unchecked" {
    assert_equal "$(found Troubles-none | grep -v ^failure)" \
        "bounds gather $(line_of Troubles '{0, 5, 0}')"
    capture said oplog Troubles-none.db warning check
    assert_contains "$(<said.err)" "could not be checked for NaN and Inf"
}

@test "the recorder ends with the same findings" {
    assert_contains "$(<LinspaceOnePoint.err)" \
        "LinspaceOnePoint.java:$(line_of LinspaceOnePoint '<- here')): $(message LinspaceOnePoint)"
    assert_contains "$(<ViewPastBuffer.err)" "$(message ViewPastBuffer --kind bounds)"
    assert_contains "$(<Troubles.err)" "more warnings; list them with: oplog Troubles.db warning check"
}

@test "warnings can be limited, filtered and dismissed" {
    assert_equal "$(found Troubles 1 | cut -d' ' -f1 | sort | xargs)" "bounds failure nonfinite"
    assert_equal "$(found Troubles --line "Troubles.java:$(line_of Troubles 'nonfinite exp')")" \
        "$(marked | grep ' exp ')"
    assert_empty "$(found Troubles --class NoSuchClass)"
    run -0 --separate-stderr oplog --json Troubles.db <<<$'warning -k nonfinite\nwarning rm 1 3\nwarning check -k nonfinite'
    assert_equal "$(jq -c 'arrays | map(.id)' <<<"$output" | xargs)" "[1,2,3,4,5,6,7,8,9] [2,4,5,6,7,8,9]"
    capture wrong oplog Troubles.db warning rm 99
    assert_refused wrong oplog "there is no warning 99"
}

@test "a loss, and a log that was cut short, are warnings without an op" {
    cp SortWithNaN.db cut.db
    sqlite3 cut.db "UPDATE run SET ending = NULL; INSERT INTO loss VALUES ('ops', 'gone', 7, NULL)"
    run -0 oplog cut.db warning --kind lost --json
    assert_equal "$(jq -c 'map([.op, (.message | test("cut short|gone: 7"))])' <<<"$output")" \
        '[[null,true],[null,true]]'
}
