#include "user/scopes/plan.h"

#include "store/model/scope.h"

#include <string.h>

#define DL4J "org.deeplearning4j."
#define LIST DL4J "nn.multilayer.MultiLayerNetwork"
#define GRAPH DL4J "nn.graph.ComputationGraph"
#define SAMEDIFF "org.nd4j.autodiff.samediff."

enum effect {
    NO_EFFECT,
    OUTPUT_FORWARD, /* an output layer runs forward only once the backward pass has begun */
    PHASE_BY_OP,    /* forward and backward ops share the loop that inference has */
    COUNTED,        /* the iteration count has already been raised */
};

/*
 * The outermost frame that has a phase gives it, so that a model inside a layer takes that layer's.
 * Each group of meanings comes from the innermost frame that has one.
 */
static const struct row {
    const char *class_name; /* or its beginning, if that ends in a dot; or NULL for any */
    const char *method;
    const char *callee; /* the method that it must be calling, or NULL for any */
    enum phase phase;
    enum meaning meaning;
    const char *object, *index; /* locals */
    enum effect effect;
    bool only_with_object; /* it does not apply outside that local's range */
} rows[] = {
// clang-format off
#define LOOP(class, method, phase, meaning) {class, method, NULL, phase, meaning, "this", .index = "i"}
    LOOP(LIST, "ffToLayerActivationsInWs", PHASE_FORWARD, LIST_LAYER),
    LOOP(LIST, "calcBackpropGradients", PHASE_BACKWARD, LIST_LAYER),
    LOOP(LIST, "outputOfLayerDetached", PHASE_INFERENCE, LIST_LAYER),
    LOOP(LIST, "ffToLayerActivationsDetached", PHASE_INFERENCE, LIST_LAYER),
    LOOP(LIST, "calcRegularizationScore", PHASE_SCORE, LIST_LAYER),
    LOOP(GRAPH, "ffToLayerActivationsInWS", PHASE_FORWARD, GRAPH_VERTEX),
    LOOP(GRAPH, "calcBackpropGradients", PHASE_BACKWARD, GRAPH_VERTEX),
    LOOP(GRAPH, "outputOfLayersDetached", PHASE_INFERENCE, GRAPH_VERTEX),
    LOOP(GRAPH, "ffToLayerActivationsDetached", PHASE_INFERENCE, GRAPH_VERTEX),
    LOOP(GRAPH, "calcRegularizationScore", PHASE_SCORE, GRAPH_LAYER),

    {LIST, "computeGradientAndScore", "preProcess", PHASE_FORWARD, LIST_OUTPUT, .object = "this"},
    {LIST, "computeGradientAndScore", "computeScore", PHASE_SCORE, LIST_OUTPUT, .object = "this"},
    {GRAPH, "computeGradientAndScore", "computeScore", PHASE_SCORE, GRAPH_OUTPUT, "this",
     .index = "outNum"},
    {LIST, "scoreHelper", "computeScore", .meaning = LIST_OUTPUT, .object = "this"},
    {LIST, "scoreHelper", .phase = PHASE_SCORE},
    {LIST, "scoreExamplesHelper", .phase = PHASE_SCORE},
    {GRAPH, "scoreHelper", .phase = PHASE_SCORE},
    {GRAPH, "scoreExamplesHelper", .phase = PHASE_SCORE},

    {NULL, "backpropGradient", "preOutput2d", .effect = OUTPUT_FORWARD},
    {NULL, "computeGradient", "getActivation", .effect = OUTPUT_FORWARD},
    {DL4J "nn.layers.recurrent.RnnOutputLayer", "backpropGradient", "reshape3dTo2d",
     .effect = OUTPUT_FORWARD},
    {DL4J "nn.layers.recurrent.RnnOutputLayer", "backpropGradient", "applyDropOutIfNecessary",
     .effect = OUTPUT_FORWARD},

    {DL4J "nn.updater.BaseMultiLayerUpdater", "update", .phase = PHASE_UPDATER},
    {DL4J "optimize.solvers.", "optimize", "setParams", .phase = PHASE_UPDATER},
    {DL4J "optimize.stepfunctions.", "step", .phase = PHASE_UPDATER},
    {DL4J "optimize.solvers.BaseOptimizer", "updateGradientAccordingToParams",
     .phase = PHASE_UPDATER},
    {DL4J "optimize.solvers.BaseOptimizer", "applyConstraints", .phase = PHASE_UPDATER,
     .effect = COUNTED},

    {LIST, "computeGradientAndScore", .meaning = LIST_COUNTER, .object = "this"},
    {LIST, "fitHelper", "optimize", .meaning = LIST_COUNTER, .object = "this"},
    {LIST, "doTruncatedBPTT", "optimize", .meaning = LIST_COUNTER, .object = "this"},
    {GRAPH, "computeGradientAndScore", .meaning = GRAPH_COUNTER, .object = "this"},
    {GRAPH, "fitHelper", "optimize", .meaning = GRAPH_COUNTER, .object = "this"},
    {GRAPH, "doTruncatedBPTT", "optimize", .meaning = GRAPH_COUNTER, .object = "this"},

    {SAMEDIFF "internal.AbstractSession", "output", NULL, PHASE_INFERENCE, SAMEDIFF_OP, "op",
     .only_with_object = true},
    {SAMEDIFF "internal.TrainingSession", "getOutputs", NULL, PHASE_UPDATER, SAMEDIFF_VARIABLE,
     "varName", .only_with_object = true},
    {SAMEDIFF "internal.TrainingSession", "trainingIteration", .meaning = SAMEDIFF_COUNTER,
     .object = "at"},
#define GRADIENTS(method, callee) \
    {SAMEDIFF "SameDiff", method, callee, .meaning = SAMEDIFF_GRAPH, "this", .effect = PHASE_BY_OP}
    GRADIENTS("fitHelper", "trainingIteration"),
    GRADIENTS("calculateGradientsAndOutputs", NULL),
    GRADIENTS("execBackwards", NULL),
    // clang-format on
};

static const struct {
    enum meaning meanings;
    enum local object;
} groups[] = {
    {LAYER_MEANINGS, LOCAL_MODEL},
    {NODE_MEANINGS, LOCAL_NODE},
    {SAMEDIFF_GRAPH, LOCAL_GRAPH},
    {COUNTER_MEANINGS, LOCAL_COUNTER},
};

struct planning {
    const struct heap_layout *layout;
    pid_t pid;
    const struct stack_request *request;
    struct scope_plan plan;
    unsigned met; /* the meanings of the groups that are decided */
    bool is_output_forward, is_whole;
};

static bool matches(const struct row *row, const struct frame *frame, const struct frame *callee)
{
    if (strcmp(row->method, frame->method) != 0 ||
        (row->callee && (!callee || strcmp(row->callee, callee->method) != 0)))
        return false;
    return !row->class_name || strcmp(row->class_name, frame->class_name) == 0 ||
           (g_str_has_suffix(row->class_name, ".") &&
            g_str_has_prefix(frame->class_name, row->class_name));
}

static int slot_of(const struct planning *planning, const struct java_frame *frame,
                   const char *name)
{
    return name ? local_slot(planning->layout, planning->pid, frame, name) : NO_SLOT;
}

static void place_locals(struct planning *planning, const struct row *row,
                         const struct java_frame *frame, enum local local)
{
    const struct heap_layout *layout = planning->layout;
    int index_slot = slot_of(planning, frame, row->index);
    if (row->index && index_slot == NO_SLOT)
        return; /* before the loop, or after it */
    struct place index =
        local_place(layout, planning->pid, planning->request, frame, index_slot, false);
    struct place object = layout->concurrent_collector
                              ? (struct place){0}
                              : local_place(layout, planning->pid, planning->request, frame,
                                            slot_of(planning, frame, row->object), true);
    bool has_index = !row->index || index.kind != PLACE_NONE;
    planning->is_whole &= has_index && object.kind != PLACE_NONE;
    /* Only in a list does the index mean something by itself. */
    if (!has_index || (object.kind == PLACE_NONE && row->meaning != LIST_LAYER))
        return;
    planning->plan.meanings |= row->meaning;
    planning->plan.places[local] = object;
    if (row->index)
        planning->plan.places[LOCAL_INDEX] = index;
}

static void apply(struct planning *planning, const struct row *row, const struct java_frame *frame)
{
    if (row->only_with_object && slot_of(planning, frame, row->object) == NO_SLOT)
        return;
    if (row->phase && row->meaning & NODE_MEANINGS && planning->met & NODE_MEANINGS)
        return; /* the session's loop, around its updater */
    planning->plan.phase = row->phase ?: planning->plan.phase;
    if (row->effect == PHASE_BY_OP && planning->plan.phase == PHASE_INFERENCE)
        planning->plan.phase = PHASE_UNKNOWN;
    planning->plan.counted |= row->effect == COUNTED && !(planning->met & COUNTER_MEANINGS);
    planning->is_output_forward |= row->effect == OUTPUT_FORWARD;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (row->meaning & groups[i].meanings & ~planning->met) {
            planning->met |= groups[i].meanings;
            place_locals(planning, row, frame, groups[i].object);
        }
    }
}

struct scope_plan plan_scope(const struct heap_layout *layout, pid_t pid,
                             const struct stack_request *request, const GArray *frames,
                             bool *is_whole)
{
    struct planning planning = {layout, pid, request, .is_whole = true};
    for (guint depth = 0; depth < frames->len; depth++) {
        const struct java_frame *frame = &g_array_index(frames, struct java_frame, depth);
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            if (matches(&rows[i], &frame->frame, depth ? &frame[-1].frame : NULL))
                apply(&planning, &rows[i], frame);
    }
    if (planning.is_output_forward && planning.plan.phase == PHASE_BACKWARD)
        planning.plan.phase = PHASE_FORWARD;
    *is_whole = planning.is_whole;
    return planning.plan;
}
