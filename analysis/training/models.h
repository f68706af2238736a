/*
 * A run as its models see it: for each pass through a network, a few numbers about each layer. They
 * come from the summaries of the few ops that have them.
 */
#pragma once

#include "store/read/scan.h"

/* A number, and the op that shows it. */
struct measure {
    int64_t op; /* NO_OP if it is not known */
    double value;
};

#define NOT_MEASURED ((struct measure){NO_OP, 0})

/* How near to its ends a softmax, a sigmoid or a tanh is. */
struct squashing {
    int64_t op;  /* NO_OP if the layer has none */
    float ends;  /* 1 if every result is at an end, and 0 if they are as far as they can be */
    float drive; /* the spread of its input, in units of what saturates it */
};

struct layer_pass {
    struct measure output;   /* the root mean square of its activations */
    struct measure gradient; /* the norm of its parameters' */
    struct measure update;   /* against the norm of a SameDiff variable */
    struct squashing squashing;
    int64_t outputs; /* elements */
};

/* In SameDiff, an activation or a variable. */
struct model_layer {
    const struct scope *scope;
    bool is_recurrent; /* so that its output is only that of its last time step */
    bool is_matrix;    /* or a layer; false for a bias of SameDiff's */
    GArray *passes;    /* of struct layer_pass, one for each of the model's */
};

struct model_pass {
    int64_t iteration, first_op;
    struct measure loss;                      /* for each row of labels, without regularisation */
    struct measure gradient, weights, update; /* norms, of all parameters together */
};

/* What the labels of a loss must be. */
enum label_rule {
    LABELS_ANY,
    LABELS_DISTRIBUTIONS, /* each row sums to 1 */
    LABELS_PROBABILITIES,
    LABELS_SIGNS,
    LABELS_COUNTS,
    LABELS_WITHIN_ONE, /* as a tanh's results are */
    LABEL_RULES,
};

struct labels {
    int64_t op;
    unsigned position;
    enum label_rule rule;
    bool is_of_activation; /* the rule is the range of the output, and not the loss's own */
};

/* A network's training is one model, and its inference another. */
struct model {
    const struct process *process;
    uint64_t signature; /* of its layers' names and types */
    bool is_trained;
    GArray *passes;    /* of struct model_pass */
    GPtrArray *layers; /* of struct model_layer, in the order in which they first run */
    GArray *labels;    /* of struct labels: one for each loss in each pass, if it has a rule */
};

struct model_finder;

struct model_finder *model_finder_new(struct log_reader *reader);
/* For each op, in order. */
void model_finder_add(struct model_finder *finder, const struct op_header *op);
/* Frees the finder. Returns the models, in the order of the ends of their first passes. */
GPtrArray *model_finder_finish(struct model_finder *finder);

static inline const struct model_pass *model_pass_at(const struct model *model, guint pass)
{
    return &g_array_index(model->passes, struct model_pass, pass);
}

static inline const struct layer_pass *layer_pass_at(const struct model *model, guint layer,
                                                     guint pass)
{
    const struct model_layer *own = model->layers->pdata[layer];
    return &g_array_index(own->passes, struct layer_pass, pass);
}
