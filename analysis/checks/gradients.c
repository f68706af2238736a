/* Training that diverges, and gradients that vanish. docs/warnings.md has the thresholds. */
#include "analysis/checks/check.h"

#include <math.h>

#define LOSS_GROWTH 1e2
#define OTHER_GROWTH 1e3
#define RUNAWAY_GROWTH 1e4
enum { NEW_HIGHS = 3, RUNAWAY_STEPS = 5 };

#define VANISHED_SHARE 1e-5
#define MOST_PASSES 0.9

static struct measure measure_at(const struct model *model, enum growing what, guint pass)
{
    const struct model_pass *own = model_pass_at(model, pass);
    return what == GROWING_LOSS       ? own->loss
           : what == GROWING_GRADIENT ? own->gradient
                                      : own->weights;
}

/* Of guint: the passes in which it is known, from the first in which it is not 0. */
static GArray *known_passes(const struct model *model, enum growing what)
{
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint pass = 0; pass < model->passes->len; pass++) {
        struct measure measure = measure_at(model, what, pass);
        if (measure.op != NO_OP && (passes->len || measure.value > 0))
            g_array_append_val(passes, pass);
    }
    return passes;
}

/* Small first weights, and the gradients that they pass, grow a long way as a network learns. */
static bool has_learnt(const struct model *model, guint from, guint to)
{
    struct measure before = model_pass_at(model, from)->loss,
                   after = model_pass_at(model, to)->loss;
    return before.op != NO_OP && after.op != NO_OP && after.value <= before.value;
}

static bool find_growth(struct check *check, const struct model *model, enum growing what)
{
    g_autoptr(GArray) known = known_passes(model, what);
    const guint *passes = (const guint *)known->data;
#define VALUE_AT(index) measure_at(model, what, passes[index]).value
    guint calm = 0, highs = 0, rises = 0;
    double highest = known->len ? VALUE_AT(0) : 0;
    for (guint now = 1; now < known->len && isfinite(VALUE_AT(now)); now++) {
        if (VALUE_AT(now) <= VALUE_AT(0)) {
            calm = now;
            highs = 0;
            highest = VALUE_AT(0);
        }
        highs += VALUE_AT(now) > highest;
        highest = fmax(highest, VALUE_AT(now));
        bool overflows = now + 1 < known->len && !isfinite(VALUE_AT(now + 1));
        rises = VALUE_AT(now) > VALUE_AT(now - 1) ? rises + 1 : 0;
        bool runs_away =
            what == GROWING_LOSS && rises >= RUNAWAY_STEPS && VALUE_AT(now) > VALUE_AT(0) &&
            VALUE_AT(now) > RUNAWAY_GROWTH * VALUE_AT(now - rises) && VALUE_AT(now - rises) > 0;
        bool has_grown =
            highs + overflows >= NEW_HIGHS &&
            VALUE_AT(now) >= VALUE_AT(0) * (what == GROWING_LOSS ? LOSS_GROWTH : OTHER_GROWTH) &&
            (what == GROWING_LOSS || !has_learnt(model, passes[0], passes[now]));
        if (!runs_away && !has_grown)
            continue;
        while (calm > 0 && VALUE_AT(calm - 1) < VALUE_AT(calm))
            calm--;
        struct growth growth = {what, model_pass_at(model, passes[calm])->iteration,
                                passes[now] - passes[calm], VALUE_AT(calm), VALUE_AT(now)};
        check_add(check,
                  (struct warning){WARNING_DIVERGING, TROUBLE_GROWTH,
                                   measure_at(model, what, passes[now]).op, .growth = growth});
        return true;
    }
#undef VALUE_AT
    return false;
}

void check_divergence(struct check *check, const struct model *model)
{
    for (enum growing what = 0; what < GROWINGS && model->is_trained; what++)
        if (find_growth(check, model, what))
            return;
}

static gint by_op(gconstpointer first, gconstpointer second)
{
    const struct measure *a = first, *b = second;
    return (a->op > b->op) - (a->op < b->op);
}

/* False unless they shrink that far, and layer by layer. A gradient of 0 has another cause. */
static bool find_shrinking(const struct model *model, guint pass, struct warning *warning,
                           guint *known)
{
    g_autoptr(GArray) gradients = g_array_new(FALSE, FALSE, sizeof(struct measure));
    for (guint layer = 0; layer < model->layers->len; layer++) {
        struct measure gradient = layer_pass_at(model, layer, pass)->gradient;
        if (((const struct model_layer *)model->layers->pdata[layer])->is_matrix &&
            gradient.value > 0 && isfinite(gradient.value))
            g_array_append_val(gradients, gradient);
    }
    if (!gradients->len)
        return false;
    ++*known;
    g_array_sort(gradients, by_op);
    const struct measure *all = (const struct measure *)gradients->data,
                         *last = &all[gradients->len - 1];
    double share = last->value / all->value, steepest = 1;
    for (guint i = 1; i < gradients->len; i++)
        steepest = fmin(steepest, all[i].value / all[i - 1].value);
    if (share >= VANISHED_SHARE || steepest * steepest < share)
        return false;
    if (warning->op == NO_OP) {
        warning->op = last->op;
        warning->shrinking = (struct shrinking){all->op, gradients->len, all->value, last->value};
    }
    return true;
}

void check_vanishing(struct check *check, const struct model *model)
{
    struct warning warning = {WARNING_VANISHING, TROUBLE_SHRINKING, .op = NO_OP};
    guint known = 0, vanished = 0;
    for (guint pass = 0; pass < model->passes->len; pass++)
        vanished += find_shrinking(model, pass, &warning, &known);
    warning.repeats = vanished - 1;
    if (vanished && vanished >= MOST_PASSES * known)
        check_add(check, warning);
}
