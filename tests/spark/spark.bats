#!/usr/bin/env bats
# A master, and two workers that stand for two hosts, each with one executor and its own log; then
# one worker with both executors, which is attached to.

load ../e2e/lib/common

DEPLOY=org.apache.spark.deploy
export SPARK_SCALA_VERSION=2.12 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOG_DIR=logs
SPARK=("$JAVA" -cp "$SPARK_HOME/jars/*")
[[ $("$JAVA" -version 2>&1) == *'"1.8'* ]] || SPARK+=(--add-opens=java.base/sun.nio.ch=ALL-UNNAMED)
# Which executor gets which partition is chance. This many runs all agree once in 2,000 times.
MOST_RUNS=12

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# start_worker NAME CORES [WRAPPER...]
start_worker() {
    start "$1" "${@:3}" "${SPARK[@]}" $DEPLOY.worker.Worker --host 127.0.0.1 --webui-port 0 \
        --cores "$2" --memory 2g --work-dir "$PWD/work-$1" "$URL"
    await "$1.out" "Successfully registered with master"
}

stop() {
    signal "$1" "$2"
    finish "$1"
}

# submit NAME [ARGUMENT]
submit() {
    capture "$1" "${SPARK[@]}" $DEPLOY.SparkSubmit --master "$URL" --executor-cores 1 \
        -c spark.ui.enabled=false -c spark.executorEnv.OMP_NUM_THREADS=1 -c spark.cores.max=2 \
        -c spark.scheduler.minRegisteredResourcesRatio=1 \
        --class SparkTrain "$SPARK_HOME/train.jar" "${@:2}"
}

executors_have_ended() {
    ! pgrep --parent "$1" >/dev/null
}

# wrapped NAME [ARGUMENT]: leaves the folder NAME, with a log for each worker.
wrapped() {
    local host
    mkdir "$1"
    for host in east west; do
        start_worker "$1-$host" 1 oplog-bpf -o "$1/$host.db" --
    done
    submit "$@"
    for host in east west; do
        stop "$1-$host" TERM
    done
}

# Of the worker that runs already.
attached() {
    mkdir "$1"
    start "$1-recorder" "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o "$1/host.db" -p "${PIDS[worker]}"
    await "$1-recorder.err" recording
    submit "$@"
    eventually executors_have_ended "${PIDS[worker]}"
    sleep 0.3
    stop "$1-recorder" INT
}

# The executor of the first op to be given the first feature that SparkTrain draws: partition 0's.
first_partitions_executor() {
    oplog-export --format jsonl --op matmul "$1" |
        jq -r 'select(any(.inputs[]; .shape == [16, 20])) | "\(.inputs[0].hash) \(.executor)"' |
        sort | head -n 1 | cut -d' ' -f2
}

play() {
    local run port
    trap end_background EXIT
    port=$(free_port)
    URL=spark://127.0.0.1:$port
    start master "${SPARK[@]}" $DEPLOY.master.Master --host 127.0.0.1 --port "$port" --webui-port 0
    await master.out "New state: ALIVE"
    wrapped first
    wrapped nan nan
    start_worker worker 2
    submit plain
    for ((run = 1; run <= MOST_RUNS; run++)); do
        attached "again-$run"
        [[ $(first_partitions_executor first) == "$(first_partitions_executor "again-$run")" ]] ||
            { ln -s "again-$run" swapped && break; }
    done
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    if can_record; then (play) 3>&-; fi
}

@test "a recorded job prints the checksum of an unrecorded one, and nothing is lost" {
    assert_contains "$(<plain.out)" checksum
    for job in first again-1; do
        assert_equal "$(grep -E '^(score|checksum) ' "$job.out")" "$(grep -E '^(score|checksum) ' plain.out)"
        assert_equal "$(oplog "$job" info --json | jq -c '[.ending, .losses, .not_ok]')" '["finished",[],0]'
    done
}

@test "each process knows its host, application and executor, and each op a site in ND4J or DL4J" {
    application=$(grep -o 'app-[0-9]*-[0-9]*' first.out | head -n 1)
    assert_equal "$(oplog first info --json | jq -r '.processes[] | "\(.host) \(.application) \(.executor)"' |
        sort)" "$(printf "$(uname -n) $application %s\n" 0 1)"
    assert_equal "$(oplog-export --format jsonl first |
        jq -r '"\(.site.class | split(".")[1]) \(.caller)"' | sort -u | xargs)" "deeplearning4j null nd4j null"
    for executor in 0 1; do
        assert_equal "$(oplog first ls --executor "$executor" --json | jq -c 'map(.executor) | unique')" \
            "[\"$executor\"]"
    done
}

@test "two runs are identical, also when the partitions swapped executors" {
    [[ -e swapped ]] || { echo "the partitions never swapped" && return 1; }
    for job in again-*/; do
        run -0 oplog-compare first "$job"
        assert_contains "$output" "identical: "
    done
    oplog-compare --json first swapped | jq -e '.streams | all(.a and .b) and any(.a.executor != .b.executor)'
}

# Only partition 1 has an Inf among its features.
spoiled_executor() {
    oplog-export --format jsonl nan | jq -r 'select(any(.inputs[]; .shape == [16, 20] and .inf == 2)).executor' |
        sort -u
}

@test "warning check names the dense layer's matmul and its executor" {
    assert_contains "$(<nan.out)" "score NaN"
    assert_equal "$(oplog nan warning check --json | jq -r 'map(select(.message | test("^makes .*NaN")))[0].op |
        "\(.op) \(.executor) \(.site.method) \(.outputs[0].shape)"')" \
        "matmul $(spoiled_executor) preOutputWithPreNorm [16,32]"
    assert_contains "$(oplog nan warning check)" "matmul of executor $(spoiled_executor) on $(uname -n)"
}

# query FILE FOLDER
query() {
    capture query "${SPARK[@]}" $DEPLOY.SparkSubmit --master 'local[2]' -c spark.ui.enabled=false \
        --class Query "$SPARK_HOME/train.jar" "$1" "$PWD/$2"
    assert_exit query 0
    grep '^{' query.out >query.rows
}

@test "so does the Spark query" {
    mkdir lines
    for host in east west; do
        oplog-export --format jsonl -o "lines/$host.jsonl" "nan/$host.db"
    done
    query "$BATS_TEST_DIRNAME/../../examples/spark/first_nan.sql" lines
    assert_equal "$(jq -r '"\(.op) \(.executor)"' query.rows)" "matmul $(spoiled_executor)"
    assert_contains "$(jq -r .site query.rows)" BaseLayer.preOutputWithPreNorm
}

@test "Spark infers one table from the lines of many logs, with no bad record" {
    mkdir mixed
    record awkward -- witness.Awkward awkward.seen
    record blas -- witness.Blas blas.seen
    record troubles --trace-calls '*execCustomOp*' -- TroublesThenCrash
    for log in nan/*.db awkward.db blas.db troubles.db; do
        oplog-export --format jsonl -o "mixed/${log##*/}.jsonl" "$log"
    done
    # shellcheck disable=SC2016 # Spark expands it
    printf '%s;\n' 'CREATE TEMPORARY VIEW ops USING json OPTIONS (path "${ops}", mode "FAILFAST")' \
        'SELECT count(*) AS ops, count(time_us) AS timed, count(to_json(struct(*))) AS whole FROM ops' >count.sql
    query count.sql mixed
    count=$(cat mixed/* | wc -l)
    assert_equal "$(<query.rows)" "{\"ops\":$count,\"timed\":$count,\"whole\":$count}"
}
