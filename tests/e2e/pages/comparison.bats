#!/usr/bin/env bats
# The page of oplog-compare --html, as headless Chromium shows it.

load ../lib/common

HOSTILE='</script><img src=x onerror=alert(1)><!--{{data}}'

record_variants() {
    record_once plain Variants plain
    record_once element Variants element
}

setup_file() {
    prepare record_variants
}

# edited NAME LOG SQL: makes NAME.db, a changed copy of LOG.db.
edited() {
    sql "$2" ".backup $1.db"
    sqlite3 "$1.db" "$3"
}

# page NAME A B: compares A.db with B.db, into NAME.html.
page() {
    capture "$1" oplog-compare --html "$1.html" "$2.db" "$3.db"
}

# browse NAME [FRAGMENT]: keeps NAME.dom, the page's elements after its script has run, on one line
# and without that script or its data. An error, or a breach of the page's policy, fails.
browse() {
    command -v chromium >/dev/null || skip "needs chromium"
    local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --enable-logging=stderr
        --user-data-dir="$(mktemp -d -p "$BATS_TEST_TMPDIR")" "--window-size=1280,1000")
    ((EUID != 0)) || options+=(--no-sandbox)
    capture browser chromium "${options[@]}" --dump-dom "file://$PWD/$1.html#${2:-}"
    assert_exit browser 0
    assert_empty "$(grep CONSOLE browser.err)"
    sed '/^<script id="data"/,$d' browser.out | tr -d '\n' >"$1.dom"
}

# shown NAME: the page's text, with a space for each run of tags.
shown() {
    sed -E 's/(<([^>"]|"[^"]*")*>)+/ /g; s/ +/ /g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' "$1.dom"
}

rows_in() {
    grep -o 'role="option"' "$1.dom" | wc -l
}

@test "the page shows the verdict, the blamed line with its source, the heat map and the times" {
    local text line
    line=$(line_of Variants "// reads the element")
    page blame plain element
    browse blame
    text=$(shown blame)
    assert_contains "$text" "$(head -1 blame.out)"
    assert_contains "$text" "Cause (outside)"
    assert_contains "$text" "Variants.java:$line"
    assert_contains "$text" " $line array.addi(1); // reads the element"
    assert_contains "$text" "array.putScalar(1, 1, 77);"
    assert_contains "$text" "site caller Variants.main(Variants.java:$line)"
    assert_contains "$text" "is [1,1]: 50 in A, 77 in B"
    assert_contains "$(<blame.dom)" 'data-drawn="2x3"'
    assert_contains "$text" "CPU time by op A B change"
    assert_contains "$text" "CPU time by line A B change"
    assert_equal "$(rows_in blame)" "$(sql plain 'SELECT count(*) FROM op')"
}

@test "a search narrows the rows, and the address selects one" {
    local id
    id=$(sql plain "SELECT id FROM OpLogEvent WHERE opName = 'clipbyvalue'")
    page search plain element
    browse search "search=CLIPBY&row=$id"
    assert_equal "$(rows_in search)" 1
    assert_contains "$(shown search)" "B: clipbyvalue, op $id, on thread main"
}

@test "identical runs have no differences to list, and a log without sources says how to get them" {
    edited sourceless plain 'DELETE FROM frame_source'
    page same plain sourceless
    assert_exit same 0
    browse same only=1
    assert_equal "$(rows_in same)" 0
    assert_contains "$(shown same)" "No array is blamed."
    browse same
    assert_contains "$(shown same)" "record with --source"
}

@test "without values, a sentence takes the place of the heat map" {
    edited summaries element 'UPDATE content SET place = NULL'
    page estimate plain summaries
    browse estimate
    assert_contains "$(shown estimate)" "were not kept, so there is no map"
    run ! grep -q data-drawn estimate.dom
}

@test "text from a log stays text" {
    local log text
    for log in plain element; do
        edited "hostile-$log" "$log" "
            UPDATE op_name SET name = 'op$HOSTILE' || name;
            UPDATE thread SET name = 'thread$HOSTILE';
            UPDATE frame SET class = 'class$HOSTILE' WHERE class = 'Variants';
            UPDATE source_line SET text = 'source$HOSTILE' || CAST(x'ff' AS TEXT)"
    done
    page hostile hostile-plain hostile-element
    run ! grep -q '<img' hostile.html
    assert_contains "$(<hostile.html)" "default-src 'none'"
    browse hostile
    text=$(shown hostile)
    for log in op thread class source; do
        assert_contains "$text" "$log$HOSTILE"
    done
}

@test "of 100,000 ops, only a screenful are elements" {
    local count
    count=$(sql plain 'SELECT count(*) FROM op')
    edited long plain "
        CREATE TEMP TABLE copy AS
            SELECT value AS id, value % $count AS original FROM generate_series($count, 99999);
        INSERT INTO op (id, thread, name, status, partial, start_ns, duration_ns, cpu_ns, wait_ns,
                        stack, arguments)
            SELECT copy.id, thread, name, status, partial, start_ns, duration_ns, cpu_ns, wait_ns,
                   stack, arguments
            FROM copy JOIN op ON op.id = original;
        INSERT INTO operand
            SELECT id, output, position, layout, content, missing, buffer, buffer_bytes, start,
                   identity
            FROM copy JOIN operand ON op = original"
    page long long long
    browse long row=99999
    assert_contains "$(shown long)" "100,000 of 100,000 rows"
    assert_contains "$(<long.dom)" 'title="99999">'
    assert_equal "$(rows_in long)" 16
}

@test "the page is private, and leaves the output and the exit status as they are" {
    capture without oplog-compare plain.db element.db
    page private plain element
    assert_exit private 1
    assert_equal "$(<private.out)" "$(<without.out)"
    assert_equal "$(stat -c %a private.html)" 600

    seq 100000 >older.html
    run -1 oplog-compare --json --html older.html plain.db element.db
    assert_equal "$(jq -r .verdict <<<"$output")" different
    assert_equal "$(stat -c %a older.html)" 600
    cmp older.html private.html
}

@test "a log, or a path that cannot be written, is refused" {
    capture refused oplog-compare --html plain.db plain.db element.db
    assert_refused refused oplog-compare "plain.db is a log"
    capture refused oplog-compare --html nowhere/page.html plain.db missing.db
    assert_refused refused oplog-compare "cannot write nowhere/page.html"
    capture refused oplog-compare --html /dev/full plain.db element.db
    assert_refused refused oplog-compare "No space left"
}

@test "a comparison that fails leaves no page, and keeps an older one" {
    page none plain missing
    assert_exit none 2
    [[ ! -e none.html ]]
    echo older >kept.html
    page kept plain missing
    assert_equal "$(<kept.html)" older
}
