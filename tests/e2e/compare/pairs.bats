#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # each test reads only what its own `run` set
# Pairs of runs with a known verdict. pairs.tsv lists them, and its answers are model-labelled.
# The verdict is one of `verdict`; the first cause names one of `cause`, an op on either side or
# kind:KIND; and a later cause names one of `also`.
# Starts early: it is among the longest.

load ../lib/common

TABLE=$BATS_TEST_DIRNAME/pairs.tsv

# A run goes by RELEASE:OPTIONS:PROGRAM:ARGUMENTS, with "-" for none and "," for a space.
OTHER_RUNS=(M2.1:-:{Loaded:again,Mlp:{eval\,l2,nanrow,tanh},Nets:samediff{,\,sigmoid},ShapeOnly:{1,2},WindowsShareState:{output,kept}})

record_run() {
    local release options program arguments
    IFS=: read -r release options program arguments <<<"$1"
    IFS=, read -ra options <<<"${options%-}"
    IFS=, read -ra arguments <<<"${arguments#-}"
    use "$release"
    record "$1" "${options[@]}" -- "$program" "${arguments[@]}"
}

# runs_of [NAME]: those of a row, or of all.
runs_of() {
    awk -F '\t' -v name="${1-}" 'NR > 1 && (name == "" || $1 == name) {
        print $3 ":" $7 ":" $2 ":" $4; print $5 ":" $7 ":" $2 ":" $6 }' "$TABLE" | tr ' ' ,
}

setup_file() {
    mapfile -t runs < <(runs_of | sort -u)
    prepare in_pairs record_run "${runs[@]}" "${OTHER_RUNS[@]}"
}

# check NAME...: each row holds, whichever run is A.
check() {
    local name runs verdict cause also order
    for name; do
        mapfile -t runs < <(runs_of "$name")
        IFS=$'\t' read -r _ _ _ _ _ _ _ verdict cause also _ < <(grep "^$name"$'\t' "$TABLE")
        for order in 1 0; do
            capture "$name" oplog-compare --json "${runs[order]}.db" "${runs[1 - order]}.db"
            jq -e --arg verdict "$verdict" --arg cause "$cause" --arg also "$also" '
                def names($list): $list == "-" or
                    any(.[] | .a.op, .b.op, "kind:" + .kind; IN($list | split("|")[]));
                (.verdict | IN($verdict | split("|")[])) and (.causes | length <= 6) and
                (.causes[:1] | names($cause)) and (.causes[1:] | names($also))' "$name.out" ||
                { echo "row $name:" && oplog-compare "${runs[order]}.db" "${runs[1 - order]}.db" && return 1; }
        done
    done
}

# first_line NAME
first_line() {
    mapfile -t runs < <(runs_of "$1")
    oplog-compare "${runs[@]/%/.db}" | head -n 1
}

@test "a result that only Java reads needs a counterpart" {
    check dl4j extra-mid no-softmax nan-mid skip shape refused
}

@test "no element hides behind a larger one" {
    check sentinel sentinel-min mask mask-softmax timestamp huge
}

@test "other ops are the same only within the rounding of their type" {
    check interest fee clip leaky decay attention
}

@test "what values or summaries cannot show is not excused" {
    check blas swap
}

@test "another exit status is the first cause, with the last op and any change of shape" {
    check throw throw-loop early rank
    assert_contains "$(first_line rank)" "[1,3] against [3]"
}

@test "the caller is blamed for the length that it asks for" {
    check length
}

@test "every cause is listed, and a failure is led to only by its own data" {
    check two-edits two-threads crossed lead draws loaded
    assert_equal "$(jq .lead lead.out)" null
}

@test "rounding between releases is noise" {
    check tails upgrade
}

@test "work finds its partner in another order, on other threads, and across a save and load" {
    check reordered unseeded reseeded reload lost-state
    assert_contains "$(first_line unseeded)" "seeded from the clock"
}

@test "the first line says that B does more, and that all the rest has the same bits" {
    check eval
    assert_contains "$(first_line eval)" "runs in B only"
    assert_contains "$(first_line eval)" "has the same bits"
}

@test "a cause is named by its layer or variable, its phase and its iteration" {
    run -1 oplog-compare M2.1:-:Mlp:{-,tanh}.db
    assert_contains "${lines[0]}" \
        "different: tanh in layer 'middle' (DenseLayer), forward pass of iteration 0, runs in B only; A runs relu"
    assert_contains "$output" "CPU time by layer"
    run -1 oplog-compare --write-accept layer.ini M2.1:-:Nets:samediff{,\,sigmoid}.db
    assert_contains "${lines[0]}" "sigmoid in variable 'h1', forward pass of iteration 0"
    assert_contains "$(<layer.ini)" variable=h1
}

@test "it says when both runs end in NaN" {
    run -0 oplog-compare M2.1:-:Mlp:nanrow.db M2.1:-:Mlp:nanrow.db
    assert_contains "${lines[0]}" "Both runs end in NaN"
}

@test "a state that Java carries over is traced to the op that made it" {
    run -1 oplog-compare --json M2.1:-:WindowsShareState:{output,kept}.db
    local made
    made=$(jq -r '.cause | select(.kind == "source") | .b_origin.id' <<<"$output")
    assert_equal "$(ops M2.1:-:WindowsShareState:kept ".[$made] | [.caller.line, .id < $(jq .cause.b.id <<<"$output")]")" \
        "[$(line_of WindowsShareState '// <- here'),true]"
}

@test "an input that lends only its shape is no difference" {
    assert_exit M2.1:-:ShapeOnly:1 0
    assert_equal "$(<M2.1:-:ShapeOnly:1.out)" "$(<M2.1:-:ShapeOnly:2.out)"
    assert_equal "$(oplog-compare --json M2.1:-:ShapeOnly:{1,2}.db | jq -r .verdict)" identical
}

# accepts_only BASE HARMLESS FAULTY: the runs of a program on M2.1, as PROGRAM:ARGUMENTS.
accepts_only() {
    local logs=("${@/#/M2.1:-:}")
    logs=("${logs[@]/%/.db}")
    run -1 oplog-compare --write-accept accept.ini "${logs[0]}" "${logs[1]}"
    run -0 oplog-compare --json --accept accept.ini "${logs[0]}" "${logs[1]}"
    assert_equal "$(jq -c '[.verdict, .cause, all(.causes[]; .accepted), .unused_entries]' <<<"$output")" \
        '["accepted",null,true,[]]'
    run -1 oplog-compare --json --accept accept.ini "${logs[0]}" "${logs[2]}"
}

@test "accepted weights from the clock do not hide a wrong weight that is loaded over them" {
    accepts_only Loaded:- Loaded:again Loaded:wrong
    assert_equal "$(jq -r .cause.kind <<<"$output")" outside
}

@test "an accepted evaluation does not hide an added L2" {
    accepts_only Mlp:- Mlp:eval Mlp:eval,l2
    assert_contains "$(jq -c '.cause.b.stack' <<<"$output")" L2Regularization
    run -0 oplog-compare --accept accept.ini M2.1:-:Mlp:{-,-}.db
    assert_contains "$output" "matched nothing"
}

@test "a mistake in the accept file gets its line" {
    printf '[a]\nkind=args\nopp=add\n' >wrong.ini
    capture it oplog-compare --accept wrong.ini M2.1:-:Mlp:{-,-}.db
    assert_refused it oplog-compare "wrong.ini:3: 'opp' is none of"
}
