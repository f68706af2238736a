#!/usr/bin/env bats
# The shell, on a program whose every op is known.

load ../lib/common

record_explored() {
    record run --source "$REPO/tests/java/programs" -- Explored
}

setup_file() {
    prepare record_explored
}

at() {
    echo "Explored.java:$(line_of Explored "// $1")"
}

# id_of MARK: the last op of the line so marked.
id_of() {
    sql run "SELECT max(id) FROM OpLogEvent WHERE stackTrace LIKE '%($(at "$1"))%'"
}

# ask FILTER COMMAND...: a jq filter's view of a command's JSON.
ask() {
    oplog run.db "${@:2}" --json | jq --compact-output --raw-output "$1"
}

drive() {
    "${TIME_LIMIT[@]}" "$PYTHON" -B "$BATS_TEST_DIRNAME/drive_shell.py" "$1" "${2:-run.db}"
}

@test "info agrees with SQL, and names the run" {
    assert_equal "$(ask '"\(.ops)|\(.duration_ns)|\(.threads)"' info)" \
        "$(sql run 'SELECT count(*), sum(duration_ns), count(DISTINCT thread) FROM op')"
    assert_equal "$(ask '.costliest_ops[0].op' info)" \
        "$(sql run 'SELECT opName FROM op JOIN OpLogEvent USING (id)
                    GROUP BY 1 ORDER BY sum(duration_ns) DESC LIMIT 1')"
    run -0 oplog run.db info
    assert_contains "$output" "1.0.0-$RELEASE"
    assert_contains "$output" "nothing lost"
    assert_contains "$output" "counts.addi(1)"
}

@test "ls gives the ops that oplog-export does, and filters them" {
    assert_equal "$(ask '.[]' ls --to 20)" \
        "$(oplog-export --format jsonl --to 20 run.db | jq -c 'del(.. | .values?)')"
    assert_equal "$(ask 'map(.op)' ls --line "$(at top)-$(line_of Explored '// bottom')")" \
        '["add_scalar","mul_scalar","div_scalar","subtract"]'
    assert_equal "$(ask length ls --op 'mat*')" 3
    assert_equal "$(ask 'map(.id)' ls --class "Explored\$Layer")" "$(ask 'map(.id)' ls --line "$(at loop)")"
    assert_equal "$(ask length ls --class "Explored\$Layer" --op matmul)" 3
    assert_equal "$(ask length ls --op matmul --exclude org.nd4j)" 0
    assert_equal "$(ask length ls --thread 'a*b' --op add_scalar --type int32 --shape 3)" 5000
    assert_equal "$(ask 'map(.op) | unique' ls --shape '[3, *]' --to "$(id_of changed)")" '["matmul"]'
    assert_equal "$(ask length ls --status failed)" 0
    assert_equal "$(ask 'map(.id)' ls --from 7 --to 9)" "[7,8,9]"
    assert_equal "$(ask length ls --slower 20us --faster 1ms)" \
        "$(sql run 'SELECT count(*) FROM op WHERE duration_ns BETWEEN 20000 AND 1000000')"
}

@test "ls sorts, limits, groups and counts" {
    assert_equal "$(ask '.[].id' ls --sort time --limit 9)" \
        "$(sql run 'SELECT id FROM op ORDER BY duration_ns DESC, id LIMIT 9')"
    assert_equal "$(ask '.[].id' ls --reverse -n 1)" "$(sql run 'SELECT max(id) FROM op')"
    assert_equal "$(ask '.[0] | [.op, .count]' ls names --sort count)" '["add_scalar",5001]'
    assert_equal "$(ask '.[] | [.site.method, .count]' ls sites --op matmul)" '["apply",3]'
    assert_equal "$(ask 'map([.line.line, (.ops | length)])' ls --group --op add_scalar)" \
        "[[$(line_of Explored '// top'),1],[$(line_of Explored '// hostile'),5000]]"
    assert_equal "$(ask length ls threads)" 2
    assert_equal "$(ask '.[] | select(.name == "op").rows' ls tables)" \
        "$(sql run 'SELECT count(*) FROM op')"
    run -0 oplog run.db ls --op matmul -n 1
    assert_contains "$output" "$(at layer)  float32 [2,3] [3,4] -> [2,4]"
}

@test "describe says where each input came from, and who read each output" {
    flow='[(.writers | sort_by(.input)), .readers] | map(map(.id))'
    assert_equal "$(ask "$flow" describe "$(id_of top)")" "[[],[$(id_of left),$(id_of right)]]"
    assert_equal "$(ask "$flow" describe "$(id_of bottom)")" \
        "[[$(id_of left),$(id_of right)],$(ask 'map(.id)' ls --op matmul)]"
    assert_equal "$(ask .writers describe "$(id_of changed)")" "[]"
    run -0 oplog run.db describe "$(id_of left)"
    assert_contains "$output" "min 4  max 14  mean 9"
    assert_contains "$output" "from op $(id_of top) add_scalar"
    assert_contains "$output" "INDArray left = top.mul(2);"
}

@test "views that interleave are told apart" {
    assert_equal "$(ask '.writers | map(.id)' describe "$(id_of 'reads even')")" "[$(id_of even)]"
    assert_equal "$(ask '.writers | map(.id)' describe "$(id_of 'reads both')")" \
        "[$(id_of odd),$(id_of even)]"
    assert_equal "$(ask '.readers | map(.id)' describe "$(id_of odd)")" "[$(id_of 'reads both')]"
}

@test "describe sums up a name or a line" {
    assert_equal "$(ask '[.count, .shapes[0].outputs[0].shape]' describe matmul)" "[3,[2,4]]"
    assert_equal "$(ask '.names[] | select(.op == "matmul").count' describe "$(at loop)")" 3
    assert_equal "$(ask .count describe "Explored\$Layer.apply")" "$(ask length ls --line "$(at layer)")"
    assert_equal "$(ask '[.count, .first_id]' describe "Explored.diamond($(at top))")" "[1,$(id_of top)]"
    capture wrong oplog run.db describe matmull
    assert_refused wrong oplog "did you mean 'matmul'?"
}

@test "tree follows the data both ways, and marks what it has shown" {
    shape='def shape: [.op + (if .seen then "*" else "" end)] + (.children | map(shape)); shape'
    assert_equal "$(ask "$shape" tree "$(id_of top)" --level 2)" \
        '["add_scalar",["mul_scalar",["subtract"]],["div_scalar",["subtract*"]]]'
    assert_equal "$(ask "$shape" tree --reverse "$(id_of bottom)")" \
        '["subtract",["mul_scalar",["add_scalar"]],["div_scalar",["add_scalar*"]]]'
    capture few oplog run.db tree "$(id_of top)" --max 2
    assert_equal "$(wc -l <few.out)" 2
    assert_contains "$(<few.err)" "raise --max"
    run -0 oplog run.db tree "$(id_of top)"
    assert_equal "$(grep -c matmul <<<"$output") $(grep -c 'seen above' <<<"$output")" "3 1"
}

@test "tree --calls counts the ops under each frame" {
    assert_equal "$(ask '[.[0] | recurse(.children[]) | "\(.frame.method // .op) \(.count)"]' \
        tree --calls --op matmul)" '["main 3","diamond 3","apply 3","matmul 3"]'
    assert_equal "$(ask 'map(.count) | add' tree --calls --level 0)" \
        "$(sql run 'SELECT count(*) FROM op')"
}

@test "list puts ops under their lines" {
    line=$(line_of Explored '// loop')
    assert_equal "$(ask '.lines[] | [.line, (.ops[:1][] | .op, .count, .inputs[1].shape)]' \
        list "Explored.java:$((line - 1))-$line" | xargs)" "[$((line - 1))] [$line,matmul,3,[3,4]]"
    assert_equal "$(ask '.lines[].text' list Explored.java)" \
        "$(<"$REPO/tests/java/programs/Explored.java")"
    run -0 oplog run.db list "$(at loop)"
    assert_contains "$output" "3  matmul"
    capture bare oplog run.db list BaseNDArray.java
    assert_contains "$(<bare.out)" matmul
    assert_contains "$(<bare.err)" oplog-index
}

@test "print shows arrays, slices and histograms as NumPy does" {
    "$PYTHON" -c 'import numpy' || skip "needs NumPy"
    oplog-export --format npy --op neg --op 'greater*' -o arrays run.db
    run -0 "$PYTHON" "$BATS_TEST_DIRNAME/check_print.py" run.db arrays
    ((output > 800))
}

@test "sql reads the views, and changes nothing" {
    assert_equal "$(ask '.[0].n' sql "SELECT count(*) n FROM OpLogEvent WHERE opName = 'matmul'")" 3
    assert_equal "$(oplog run.db <<<"sql SELECT 'a  \"b' x, NULL y, x'00ff' z, 0.5 w --json")" \
        '[{"x":"a  \"b","y":null,"z":"00ff","w":0.5}]'
    before=$(cksum <run.db)
    for statement in 'DELETE FROM op' "VACUUM INTO 'copy.db'" "ATTACH 'copy.db' AS c" \
        'PRAGMA journal_mode = WAL' 'SELECT 1; DELETE FROM op' 'SELECT visit_op(1)' 'SELEKT' ''; do
        capture wrong oplog run.db sql "$statement"
        assert_refused wrong oplog "oplog: "
    done
    assert_equal "$(cksum <run.db)" "$before"
    [[ ! -e copy.db ]]
}

@test "logs are loaded, compared and forgotten, from standard input" {
    cp run.db 'other run.db'
    printf '\xef\xbb\xbfload run.db "other run.db"\r\n# a note\n\ncompare\r\nclean 1\nexit\ninfo' >script
    run -0 oplog --json <script
    assert_equal "$(jq -c '.verdict? // map(.log)' <<<"$output")" \
        $'["run.db","other run.db"]\n"identical"\n["other run.db"]'
    run -2 oplog run.db <<<$'clean\ninfo\nsql SELECT 1'
    assert_contains "$output" "sql needs a log"
    sqlite3 'other run.db' 'UPDATE op SET status = 1 WHERE id = 2'
    run -1 oplog run.db 'other run.db' compare
}

@test "a mistake gets one line, with the nearest right word" {
    while IFS='|' read -r words text; do
        read -ra words <<<"$words"
        capture wrong oplog run.db "${words[@]}"
        assert_refused wrong oplog "$text"
    done <<'END'
descrbe 1|did you mean 'describe'?
sl|did you mean 'ls'?
ls --limt 3|did you mean '--limit'?
ls site|did you mean 'sites'?
ls tables --limit 1|takes no option
ls --status bad|one of ok, failed
ls --shape 2,,3|is not a shape
ls --line :3|is not a file and its lines
describe 999999|there is no op 999999
print 0 in7|has no input 7
print 0 out0[2]|index 2 is out of range for axis 0
print 0 out0[0,0,0]|too many indexes
list Explord.java|did you mean 'Explored.java'?
list Explored.java:9000|has only
tree|takes an op's id
END
    capture wrong oplog run.db "$(printf 'x%.0s' {1..300})"
    assert_refused wrong oplog "help lists them"
    capture wrong oplog hepl
    assert_refused wrong oplog "did you mean 'help'?"
    capture wrong oplog info run.db
    assert_refused wrong oplog "comes first: oplog LOG info"
    capture wrong oplog run.db <.
    assert_refused wrong oplog "cannot read the commands"
}

@test "help explains every command, and each example is understood" {
    for command in $(oplog help --json | jq -r '.[].command'); do
        run -0 oplog help "$command"
        assert_contains "$output" $'Examples\n  '"$command"
    done
    # Those of run and attach would start programs, and probe a stranger's process.
    run oplog run.db < <(oplog help --json | jq -r '.[].examples' | grep -v '^clean\|^compare$\|^run \|^attach ')
    output=${output//"no program is stopped; see help run"/}
    [[ $output != *"see help"* && $output != *"no option"* && $output != *"; write "* ]]
}

@test "a log that is being written is seen anew by each command" {
    start jvm oplog-bpf -o live.db -- "${JVM[@]}" Prompted
    await jvm.err recording
    start shell oplog --json live.db
    says() {
        tell shell info
        [[ $(tail -n 1 shell.out | jq "$1") == true ]]
    }
    eventually says '.ending == "live"'
    before=$(tail -n 1 shell.out | jq .ops)
    tell jvm 1
    eventually says ".ops > $before"
    finish jvm
    eventually says '.ending == "finished"'
    [[ ! -e live.db-wal ]]
}

@test "the console completes commands, options, op names, classes and files" {
    drive completion
}

@test "the console keeps its history, also from one start to the next" {
    drive history
}

@test "Ctrl-C ends a long listing, a query or a half-typed line, and not the console" {
    drive interrupt
}

@test "only long output is paged, and closing the pager ends the command" {
    drive pager
}

@test "colours are used on a terminal, but not under NO_COLOR" {
    drive colours
}

@test "control characters in a log never reach the terminal" {
    cp run.db hostile.db
    evil="char(27, 93, 48, 59, 14, 155, 27, 91, 51, 49, 109)"
    for column in op_name.name op_name.entry thread.name frame.method frame.library \
        source_line.text source_file.path process.command process.host environment.value \
        argument.name; do
        echo "UPDATE ${column%.*} SET ${column#*.} = ${column#*.} || $evil;"
    done | sqlite3 hostile.db
    sqlite3 hostile.db "UPDATE frame SET class = class || $evil WHERE class != 'Explored';
        UPDATE op SET status = 1, error = $evil WHERE id = 0;
        CREATE TABLE \"$(printf '\033]')\" (a)"
    drive hostile hostile.db
}
