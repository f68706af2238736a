# Recording workloads/Scopes.java, for the suite `scopes` and `make test-scopes`.
# shellcheck shell=bash disable=SC2034,SC2154 # variables pass between bats and the tests

ALL_MODELS=deopt,graph,heads,list,samediff,tbptt,tbptt-graph,wrapped
# The models stay young, so that each collection moves them.
MOVING_G1=(-XX:+UseG1GC -Xmn16m -XX:SurvivorRatio=2 -XX:+NeverTenure -XX:ParallelGCThreads=1)

LIST=org/deeplearning4j/nn/multilayer/MultiLayerNetwork
GRAPH=org/deeplearning4j/nn/graph/ComputationGraph
SAMEDIFF=org/nd4j/autodiff/samediff
LIST_LOOPS=("$LIST".{ffToLayerActivationsInWs,calcBackpropGradients})
# The methods whose locals are read in training.
ALL_LOOPS=("${LIST_LOOPS[@]}" "$GRAPH".{ffToLayerActivationsInWS,calcBackpropGradients}
    {"$LIST","$GRAPH"}.{calcRegularizationScore,computeGradientAndScore,fitHelper,doTruncatedBPTT}
    "$SAMEDIFF"/SameDiff.fitHelper "$SAMEDIFF"/internal/AbstractSession.output
    "$SAMEDIFF"/internal/TrainingSession.{getOutputs,trainingIteration})

# assert_models NAME MODELS STEPS JVM_OPTION...: no scope contradicts the shapes of its op.
assert_models() {
    record "$1" --values none -- "${@:4}" Scopes "$2" "$3"
    assert_exit "$1" 0
    assert_complete "$1"
    assert_equal "$("$PYTHON" "$REPO/tests/e2e/record/check_scopes.py" "$1.db" "$1.out" "$3" ${NAMELESS:+--nameless})" \
        "$(tr , '\n' <<<"$2" | sed 's/$/ agrees/')"
    [[ ${NAMELESS-} ]] || assert_empty "$(grep -E 'layer|iteration' "$1.err")"
}

assert_collections() {
    (($(sed -n 's/^collections //p' "$1.out") >= $2))
}

# hurry JDK METHOD...: sets HURRIED to options under which C1 compiles those methods after three
# calls and C2 after eight, and C2 no others. The JVM says what it did in compilation.log.
hurry() {
    HURRIED=(-XX:TieredStopAtLevel=4 -XX:CompileCommandFile=commands
        -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=compilation.log)
    # The verifier loads classes, and which are loaded bears on what is deoptimised.
    HURRIED+=(-XX:+BytecodeVerificationRemote)
    # However long the compilers' queues grow on a busy machine, the thresholds stay.
    HURRIED+=(-XX:Tier{3,4}LoadFeedback=100000 -XX:Tier3DelayOn=100000)
    echo quiet >commands
    if (($1 == 8)); then
        printf 'compileonly %s\n' "${@:2}" "$LIST.getLayerWiseConfigurations" >>commands
        HURRIED+=(-Xbatch -XX:Tier3{,Min}InvocationThreshold=3 -XX:Tier4{,Min}InvocationThreshold=8
            -XX:Tier{0,3}InvokeNotifyFreqLog=0)
        return
    fi
    printf 'option,%s,double,CompileThresholdScaling,0.015\n' "${@:2}" >>commands
    jq --null-input '[{match: $ARGS.positional, BackgroundCompilation: false, c2: {Exclude: false}},
        {match: "*.*", c2: {Exclude: true}}]' \
        --args "${@:2}" >directives
    HURRIED+=(-XX:CompilerDirectivesFile=directives -XX:Tier4{,Min}InvocationThreshold=500
        -XX:Tier3InvokeNotifyFreqLog=7)
}

# assert_compiled METHOD...: by both compilers.
assert_compiled() {
    local method compiler name
    for method; do
        name=${method//\//.}
        for compiler in 1 2; do
            grep -q "^<nmethod .*compiler='[cC]$compiler'.* method='${name%.*} ${name##*.} " compilation.log ||
                { echo "C$compiler did not compile $method" && return 1; }
        done
    done
}

# The JVM dropped compiled code of the forward loop while that was on a stack.
assert_deoptimised_in_loop() {
    grep '^<deoptimized ' compilation.log |
        grep -qF "$(grep '^<nmethod .* ffToLayerActivationsInWs ' compilation.log | grep -o "compile_id='[0-9]*'")"
}
