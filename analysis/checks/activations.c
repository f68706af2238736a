/* Layers that are dead or saturated. docs/warnings.md has the thresholds. */
#include "analysis/checks/check.h"
#include "analysis/ops/semantics.h"

enum { DEAD_PASSES = 3, DEAD_OUTPUTS = 16 };
#define SATURATED_ENDS 0.9
#define MOST_PASSES 0.9

/* Among so many of a pass's first ops, one reads what the network was given. */
enum { FIRST_OPS = 16 };

static const struct model_layer *layer_at(const struct model *model, guint index)
{
    return model->layers->pdata[index];
}

/* The first array that varies and that is no parameter. False if the log does not show one. */
static bool find_input(struct log_reader *reader, const struct model *model, guint pass,
                       struct summary *input)
{
    int64_t first = model_pass_at(model, pass)->first_op;
    const struct thread *thread = NULL;
    for (int64_t i = 0; i < MIN(FIRST_OPS, INT64_MAX - first); i++) {
        g_autoptr(Op) op = log_reader_op(reader, first + i);
        thread = thread ?: op ? op->thread : NULL;
        struct content content;
        if (!op || op->thread != thread || !op->counts[INPUTS] ||
            semantics_reading(op, 0) != READS ||
            !log_reader_content(reader, op->arrays[INPUTS], &content) ||
            content.summary.min == content.summary.max)
            continue;
        g_autoptr(GArray) parameters = log_reader_parameters(reader, op, op->arrays[INPUTS]);
        *input = content.summary;
        if (!parameters->len)
            return true;
    }
    return false;
}

/* The first of the passes up to the last in which a layer gave only zeros; or none, with 0 passes.
 */
static guint dead_since(const struct model *model, guint layer, guint *passes)
{
    guint since = model->passes->len, known = 0;
    int64_t outputs = 0;
    *passes = 0;
    for (guint pass = model->passes->len; pass-- > 0;) {
        const struct layer_pass *own = layer_pass_at(model, layer, pass);
        if (own->output.op == NO_OP)
            continue;
        known++;
        if (own->output.value != 0)
            break;
        since = pass;
        outputs += MIN(own->outputs, DEAD_OUTPUTS);
        ++*passes;
    }
    bool is_always = *passes == known;
    if (outputs < DEAD_OUTPUTS || layer_at(model, layer)->is_recurrent ||
        (model->is_trained ? *passes < DEAD_PASSES : !is_always))
        *passes = 0;
    return since;
}

/* What follows a dead layer only passes its zeros on. Zeros for no input are in order too. */
void check_dead(struct check *check, const struct model *model)
{
    for (guint layer = 0; layer < model->layers->len; layer++) {
        guint passes, since = dead_since(model, layer, &passes);
        if (!passes)
            continue;
        if (find_input(check->reader, model, since, &(struct summary){0}))
            check_report_layer(check, model, layer,
                               (struct warning){WARNING_DEAD, TROUBLE_ZEROS,
                                                layer_pass_at(model, layer, since)->output.op,
                                                .repeats = passes - 1});
        return;
    }
}

static bool is_saturated(const struct model *model, guint layer, guint pass)
{
    struct squashing squashing = layer_pass_at(model, layer, pass)->squashing;
    return squashing.ends >= SATURATED_ENDS && squashing.drive >= 1;
}

/* A network that has learnt its data becomes sure of it, and stays so in inference. */
static bool has_become_sure(const GPtrArray *models, const struct model *model, guint layer)
{
    for (guint i = 0; i < models->len; i++) {
        const struct model *trained = models->pdata[i];
        if (trained->is_trained && trained->signature == model->signature &&
            layer < trained->layers->len && !is_saturated(trained, layer, 0) &&
            layer_pass_at(trained, layer, trained->passes->len - 1)->squashing.drive >= 0.5)
            return true;
    }
    return false;
}

static bool is_last_to_squash(const struct model *model, guint layer)
{
    while (++layer < model->layers->len)
        if (layer_pass_at(model, layer, 0)->output.op != NO_OP)
            return false;
    return true;
}

void check_saturation(struct check *check, const GPtrArray *models, const struct model *model)
{
    for (guint layer = 0; layer < model->layers->len; layer++) {
        guint known = 0, saturated = 0, first = 0;
        for (guint pass = model->passes->len; pass-- > 0;) {
            bool counts = pass >= model->passes->len / 2 || !model->is_trained;
            known += counts && layer_pass_at(model, layer, pass)->squashing.op != NO_OP;
            saturated += counts && is_saturated(model, layer, pass);
            first = is_saturated(model, layer, pass) ? pass : first;
        }
        if (!saturated || saturated < MOST_PASSES * known ||
            (is_last_to_squash(model, layer) && has_become_sure(models, model, layer)))
            continue;
        struct summary input = {0};
        bool has_input = find_input(check->reader, model, first, &input);
        check_report_layer(check, model, layer,
                           (struct warning){WARNING_SATURATED, TROUBLE_ENDS,
                                            layer_pass_at(model, layer, first)->squashing.op,
                                            .network_input = {has_input, input.min, input.max}});
        return;
    }
}
