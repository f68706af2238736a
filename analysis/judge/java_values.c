#include "analysis/judge/java_values.h"

#include <float.h>
#include <math.h>

/* What Java works out may have this many times the error of its source. */
#define GAIN 4
/* And is off by this many roundings of its own. */
#define ROUNDINGS 4

enum { SEVERAL = 4, RECENT = 256, MOST_ELEMENTS_SEARCHED = 4 << 20 };

struct result {
    const struct op *ops[RUNS];
    const struct array *arrays[RUNS];
    double absolute, relative, peak;
    int64_t differing;
    double share; /* of its elements that differ; 0 if that is not known */
    cause_set causes;
};

struct recent {
    struct result results[RECENT];
    guint64 count;
};

struct java_values {
    struct judge *judge;
    struct recent all;
    struct recent meant; /* for Java: single numbers, and what no op takes on */
    GHashTable *guesses; /* by call path: the last number that was only thought to be worked out */
    const struct op *guessed_for; /* the last op that was given such a number */
};

struct java_values *java_values_new(struct judge *judge)
{
    struct java_values *java = g_new0(struct java_values, 1);
    java->judge = judge;
    java->guesses = g_hash_table_new(NULL, NULL);
    return java;
}

void java_values_free(struct java_values *java)
{
    g_hash_table_unref(java->guesses);
    g_free(java);
}

void java_values_keep_ops(const struct java_values *java)
{
    loaded_op_keep(java->guessed_for);
    for (int i = 0; i < RECENT * RUNS; i++) {
        loaded_op_keep(java->all.results[i / RUNS].ops[i % RUNS]);
        loaded_op_keep(java->meant.results[i / RUNS].ops[i % RUNS]);
    }
}

static struct result result_of(const struct finding *arrays, cause_set causes)
{
    const struct distance *distance = &arrays->distance;
    return (struct result){
        .ops = {arrays->slots[A].op, arrays->slots[B].op},
        .arrays = {finding_array(arrays, A), finding_array(arrays, B)},
        .absolute = distance->absolute,
        .relative = distance_relative(distance),
        .peak = distance->peak,
        .differing = distance->differing,
        .share = (double)distance->differing / (double)finding_array(arrays, A)->layout->length,
        .causes = causes,
    };
}

/* Such a result is no evidence: each guess would excuse a larger one, as in a changed schedule. */
static bool differs_only_by_guess(const struct java_values *java, const struct op *op)
{
    const GArray *operands = java->judge->operands;
    guint differing = 0;
    for (guint i = 0; op == java->guessed_for && i < operands->len; i++) {
        const struct operand *operand = &g_array_index(operands, struct operand, i);
        differing += operand->absolute > 0 && operand->layout->length > 1;
    }
    return op == java->guessed_for && !differing;
}

void java_values_offer(struct java_values *java, const struct finding *results, cause_set causes)
{
    if (differs_only_by_guess(java, results->slots[A].op))
        return;
    struct result result = result_of(results, causes);
    bool is_meant = result.arrays[A]->layout->length == 1 || results->slots[A].side == INPUTS ||
                    !loaded_array(results->slots[A])->is_carried;
    struct recent *recent = is_meant ? &java->meant : &java->all;
    recent->results[recent->count++ % RECENT] = result;
}

/* The latest is number 0. NULL past the last. */
static const struct result *result_at(const struct recent *recent, guint number)
{
    return number < MIN(recent->count, RECENT)
               ? &recent->results[(recent->count - 1 - number) % RECENT]
               : NULL;
}

/* Java may have widened or narrowed them. */
static gpointer key_of(double a, double b)
{
    union {
        float numbers[RUNS];
        gpointer key;
    } pair = {{(float)a, (float)b}};
    return pair.key;
}

/* The elements of an input that differ, and that have not been found in a result yet. */
struct wanted {
    GHashTable *elements; /* of key_of() */
    int64_t length;       /* of the input */
    bool are_round;
    int64_t budget;
    cause_set causes; /* of the results that had the others */
};

/* Round numbers, such as a label's 0 and 1, turn up in any array by chance. */
static bool may_lend(const struct result *result, const struct wanted *wanted)
{
    const struct layout *layout = result->arrays[A]->layout;
    return !wanted->are_round || layout->length == 1 ||
           (wanted->length == 1 && !layout->dtype->epsilon);
}

static void strike(struct java_values *java, const struct result *result, struct wanted *wanted)
{
    g_auto(Values) values = {0};
    if (!values_load(java->judge->values, result->arrays[A], result->arrays[B], &values))
        return;
    wanted->budget -= (int64_t)values.length;
    for (size_t i = 0; i < values.length; i++) {
        struct element element = values_at(&values, i);
        if (element.apart > 0 &&
            g_hash_table_remove(wanted->elements, key_of(element.a, element.b)))
            wanted->causes |= result->causes;
    }
}

/* Whether each element that differs has both its values from one element of a result. */
static bool are_copies(struct java_values *java, struct wanted wanted, const struct result *changed,
                       cause_set *causes)
{
    if (changed)
        strike(java, changed, &wanted);
    wanted.budget = MOST_ELEMENTS_SEARCHED + 2 * wanted.length;
    for (guint i = 0; i < 2 * RECENT && g_hash_table_size(wanted.elements); i++) {
        const struct result *result = result_at(i % 2 ? &java->all : &java->meant, i / 2);
        if (result && result->arrays[A]->layout->length <= wanted.budget &&
            may_lend(result, &wanted))
            strike(java, result, &wanted);
    }
    *causes |= g_hash_table_size(wanted.elements) ? 0 : wanted.causes;
    return !g_hash_table_size(wanted.elements);
}

/* As a norm and a clipping factor do: the one is a constant times a small power of the other. */
static bool moves_with(struct java_values *java, const struct result *result, struct element number,
                       double epsilon)
{
    static const double powers[] = {0.5, 1, 2};
    g_auto(Values) values = {0};
    if (result->arrays[A]->layout->length != 1 ||
        !values_load(java->judge->values, result->arrays[A], result->arrays[B], &values))
        return false;
    struct element source = values_at(&values, 0);
    double theirs = fabs(log(source.a / source.b)), own = fabs(log(number.a / number.b));
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++)
        if (fabs(own - powers[i] * theirs) <= ROUNDINGS * epsilon)
            return true;
    return false;
}

static bool is_within(const struct result *result, double absolute, double relative, double epsilon)
{
    return relative <= GAIN * result->relative + ROUNDINGS * epsilon ||
           (absolute <= GAIN * result->absolute && relative <= DEFAULT_RTOL);
}

static bool explain_number(struct java_values *java, const struct op *op, struct element number,
                           const struct dtype *dtype, cause_set *causes)
{
    bool is_round[RUNS] = {number_is_round(number.a, dtype), number_is_round(number.b, dtype)};
    const struct result *result;
    for (guint i = 0; !(is_round[A] && is_round[B]) && (result = result_at(&java->meant, i)); i++) {
        if (moves_with(java, result, number,
                       fmax(dtype->epsilon, result->arrays[A]->layout->dtype->epsilon))) {
            *causes |= result->causes;
            return true;
        }
    }
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_hash_table_add(wanted, key_of(number.a, number.b));
    if (are_copies(java,
                   (struct wanted){
                       .elements = wanted, .length = 1, .are_round = is_round[A] && is_round[B]},
                   NULL, causes))
        return true;

    /*
     * What is left is a guess. A number that was typed, or that stays as results move, is none. And
     * behind a cause, errors are so large that any number would fit.
     */
    gpointer path = GSIZE_TO_POINTER(causes_call_path(java->judge->causes, op));
    double relative = number.apart / number.size;
    bool stays = g_hash_table_lookup(java->guesses, path) == key_of(number.a, number.b) &&
                 relative > ERROR_MARGIN * ERROR_MARGIN * FLT_EPSILON;
    if (is_round[A] || is_round[B] || stays)
        return false;
    g_hash_table_insert(java->guesses, path, key_of(number.a, number.b));
    for (guint i = 0; (result = result_at(&java->meant, i)); i++) {
        if (!result->causes && is_within(result, number.apart, relative, dtype->epsilon)) {
            java->guessed_for = op;
            return true;
        }
    }
    return false;
}

bool java_values_explain_number(struct java_values *java, const struct op *op, double a, double b,
                                cause_set *causes)
{
    /* An argument is a double, but may have been a float. */
    const struct dtype *dtype = dtype_named((float)a == a && (float)b == b ? "float32" : "float64");
    return isfinite(a) && isfinite(b) &&
           explain_number(java, op, (struct element){a, b, fabs(a - b), fmax(fabs(a), fabs(b))},
                          dtype, causes);
}

/* What the input's memory held before Java changed it, if a pair of ops wrote that. */
static bool find_changed(struct java_values *java, const struct finding *input,
                         struct result *changed)
{
    struct judge *judge = java->judge;
    for (int run = A; run < RUNS; run++) {
        guint count;
        const struct link *source = links_of(input->slots[run], &count);
        if (!count || source->relation != RELATION_CHANGED)
            continue;
        struct operand_ref slot = source->source;
        const struct step *step = step_of(slot.op);
        const struct taint *taint = taint_of(slot);
        if (!step || !step_is_pair(step) || !taint->differs || isinf(taint->absolute))
            continue;
        struct finding before =
            finding_about_array(FINDING_NONE, step->ops, slot.side, slot.position);
        if (judge_measure(judge, &before)) {
            *changed = result_of(&before, taint->causes);
            return true;
        }
    }
    return false;
}

/* Whether each element of an input is no further apart than the source's in its place explains. */
static bool follows(struct java_values *java, const struct result *source,
                    const struct result *input)
{
    const struct layout *layout = input->arrays[A]->layout;
    g_auto(Values) from = {0}, to = {0};
    if (source->arrays[A]->layout->length != layout->length ||
        !values_load(java->judge->values, source->arrays[A], source->arrays[B], &from) ||
        !values_load(java->judge->values, input->arrays[A], input->arrays[B], &to))
        return false;
    for (size_t i = 0; i < to.length; i++) {
        struct element x = values_at(&from, i), y = values_at(&to, i);
        double relative = x.apart > 0 ? x.apart / x.size : 0;
        if (y.apart >
            GAIN * x.apart + (GAIN * relative + ROUNDINGS * layout->dtype->epsilon) * y.size)
            return false;
    }
    return true;
}

/*
 * Noise spreads: an array that is worked out from a noisy one differs in many places, or in the
 * same ones. Past the tolerance, only the same places are evidence.
 */
static bool may_give(struct java_values *java, const struct result *source,
                     const struct result *input)
{
    double epsilon = input->arrays[A]->layout->dtype->epsilon;
    bool is_close = input->relative <= DEFAULT_RTOL;
    /* Noise of one rounding or so leaves most elements alone. */
    bool is_as_sparse = source->share > 0 && GAIN * input->share >= source->share &&
                        input->differing >= SEVERAL && input->peak <= GAIN * ROUNDINGS * epsilon;
    return epsilon && is_within(source, input->absolute, input->relative, epsilon) &&
           ((is_close && (GAIN * input->share >= 1 || is_as_sparse)) ||
            ((is_close || !source->causes) && follows(java, source, input)));
}

static const struct result *find_source(struct java_values *java, const struct recent *recent,
                                        const struct result *input)
{
    const struct result *result;
    for (guint i = 0; (result = result_at(recent, i)); i++)
        if (may_give(java, result, input))
            return result;
    return NULL;
}

/* One element of a noisy array can be much further apart, for its size, than the whole is. */
static bool may_be_element(const struct java_values *java, const struct result *input)
{
    const struct layout *layout = input->arrays[A]->layout;
    const struct fingerprint *known = input->arrays[A]->fingerprint;
    if (layout->length != 1 || number_is_round(known->min, layout->dtype))
        return false;
    const struct result *result;
    for (guint i = 0; (result = result_at(&java->all, i)); i++)
        if (!result->causes && input->absolute <= result->absolute)
            return true;
    return false;
}

static enum java_source explain_summary(struct java_values *java, struct result *input,
                                        const struct result *changed)
{
    input->share = 1;
    if (may_be_element(java, input))
        return JAVA_UNSHOWN;
    const struct result *source = changed && may_give(java, changed, input)
                                      ? changed
                                      : find_source(java, &java->meant, input) ?: find_source(java, &java->all, input);
    return source && !source->causes ? JAVA_UNSHOWN : JAVA_OWN;
}

enum java_source java_values_explain(struct java_values *java, const struct finding *finding,
                                     cause_set *causes)
{
    struct result input = result_of(finding, 0), before;
    const struct result *changed = find_changed(java, finding, &before) ? &before : NULL;
    g_auto(Values) values = {0};
    if (!values_load(java->judge->values, input.arrays[A], input.arrays[B], &values))
        return explain_summary(java, &input, changed);
    const struct dtype *dtype = input.arrays[A]->layout->dtype;
    if (values.length == 1 && isfinite(input.absolute) && input.absolute > 0)
        return explain_number(java, finding->ops[A], values_at(&values, 0), dtype, causes)
                   ? JAVA_INHERITED
                   : JAVA_OWN;

    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    bool are_typed = true;
    for (size_t i = 0; i < values.length; i++) {
        struct element element = values_at(&values, i);
        if (element.apart > 0)
            g_hash_table_add(wanted, key_of(element.a, element.b));
        are_typed = are_typed && (element.apart == 0 || number_is_round(element.a, dtype));
    }
    struct wanted all = {
        .elements = wanted, .length = (int64_t)values.length, .are_round = are_typed};
    if (g_hash_table_size(wanted) && are_copies(java, all, changed, causes))
        return JAVA_INHERITED;
    if (are_typed)
        return JAVA_OWN;
    if (finding->distance.evidence != EVIDENCE_VALUES)
        return explain_summary(java, &input, changed);
    const struct result *source = changed && may_give(java, changed, &input)
                                      ? changed
                                      : find_source(java, &java->meant, &input);
    *causes |= source ? source->causes : 0;
    return source ? JAVA_INHERITED : JAVA_OWN;
}
