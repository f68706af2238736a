#include "analysis/compare/causes.h"

#include <limits.h>
#include <math.h>
#include <xxhash.h>

#define LAST_BIT (sizeof(cause_set) * CHAR_BIT - 1)

struct causes {
    GPtrArray *list, *in_part;
    GHashTable *by_key;
    GHashTable *paths;    /* hashes, by stack */
    GHashTable *culprits; /* a hash of each, with its cause */
};

static void cause_free(gpointer data)
{
    struct cause *cause = data;
    g_array_unref(cause->culprits);
    g_free(cause);
}

struct causes *causes_new(void)
{
    struct causes causes = {.list = g_ptr_array_new_with_free_func(cause_free),
                            .in_part = g_ptr_array_new(),
                            .by_key = g_hash_table_new(NULL, NULL),
                            .paths = g_hash_table_new(NULL, NULL),
                            .culprits = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&causes, sizeof causes);
}

#define HASH_OF(...) XXH3_64bits((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static bool is_in_class_of(const struct test *test, const struct frame *frame)
{
    size_t length = strlen(frame->class_name);
    return test && strncmp(test->name, frame->class_name, length) == 0 && test->name[length] == '.';
}

static uint64_t hash_path(const struct stack *stack, const struct test *test)
{
    uint64_t hash = 0;
    const struct frame *frame;
    for (int depth = MAX(stack->site, 0);
         (frame = stack_frame(stack, depth)) && !(hash && is_in_class_of(test, frame)); depth++)
        hash = HASH_OF(hash, (uintptr_t)frame->class_name, (uintptr_t)frame->method,
                       stack->caller != NO_FRAME && depth >= stack->caller ? frame->line : 0);
    return hash;
}

uint64_t causes_call_path(struct causes *causes, const struct op *op)
{
    if (!op)
        return 0;
    gpointer path = NULL;
    if (op->stack && !g_hash_table_lookup_extended(causes->paths, op->stack, NULL, &path))
        g_hash_table_insert(causes->paths, (gpointer)op->stack,
                            path = GSIZE_TO_POINTER(hash_path(op->stack, op->test)));
    return HASH_OF(GPOINTER_TO_SIZE(path), (uintptr_t)op->name);
}

static gpointer key_of(struct causes *causes, const struct finding *finding, const char *argument)
{
    /* It is one mistake, however many tests of a suite make it. */
    if (finding->has_clock_seed && finding->ops[A]->test)
        return GSIZE_TO_POINTER(HASH_OF(finding->kind));
    return GSIZE_TO_POINTER(HASH_OF(finding->kind, (uintptr_t)argument,
                                    causes_call_path(causes, finding->ops[A]),
                                    causes_call_path(causes, finding->ops[B])));
}

struct cause *causes_find(struct causes *causes, const struct finding *finding,
                          const char *argument)
{
    return g_hash_table_lookup(causes->by_key, key_of(causes, finding, argument));
}

struct cause *causes_add(struct causes *causes, const struct finding *finding, const char *argument,
                         int64_t step)
{
    struct cause *cause = causes_find(causes, finding, argument);
    if (!cause) {
        cause = g_new(struct cause, 1);
        *cause = (struct cause){
            .finding = *finding,
            .step = step,
            .culprits = g_array_new(FALSE, FALSE, sizeof(struct culprit)),
            .bit = (cause_set)1 << MIN(causes->list->len, LAST_BIT),
        };
        g_ptr_array_add(causes->list, cause);
        g_hash_table_insert(causes->by_key, key_of(causes, finding, argument), cause);
    }
    if (!cause->is_in_part)
        g_ptr_array_add(causes->in_part, cause);
    cause->is_in_part = true;
    cause->count++;
    return cause;
}

void causes_blame(struct causes *causes, struct cause *cause, struct culprit culprit, double error)
{
    cause->error = fmax(cause->error, error);
    const struct scope *scope = culprit.op ? culprit.op->scope : NULL;
    uint64_t key =
        HASH_OF((uintptr_t)cause, causes_call_path(causes, culprit.op), (uintptr_t)culprit.argument,
                (uintptr_t)(scope ? scope->layer : NULL), (uintptr_t)scope_variable(scope),
                scope ? scope->phase : 0,
                (uintptr_t)(culprit.op && culprit.op->test ? culprit.op->test->name : NULL));
    if (g_hash_table_add(causes->culprits, GSIZE_TO_POINTER(key)))
        g_array_append_val(cause->culprits, culprit);
}

GPtrArray *causes_end_part(struct causes *causes, cause_set inherited)
{
    GPtrArray *found = causes->in_part;
    causes->in_part = g_ptr_array_new();
    for (guint i = 0; i < MIN(causes->list->len, LAST_BIT); i++) {
        struct cause *cause = causes->list->pdata[i];
        if (cause->bit & inherited && !cause->is_in_part)
            g_ptr_array_add(found, cause);
    }
    for (guint i = 0; i < found->len; i++)
        ((struct cause *)found->pdata[i])->is_in_part = false;
    return found;
}

void causes_keep_ops(const struct causes *causes)
{
    for (guint i = 0; i < causes->list->len; i++) {
        const struct cause *cause = causes->list->pdata[i];
        finding_keep_ops(&cause->finding);
        for (guint each = 0; each < cause->culprits->len; each++)
            loaded_op_keep(g_array_index(cause->culprits, struct culprit, each).op);
    }
}

struct ranking {
    cause_set leading, used;
};

static int rank_of(const struct cause *cause, const struct ranking *ranking)
{
    enum { FAILURE, EXIT, LEADING, USED, OVERWRITTEN };
    return cause->finding.kind == FINDING_FAILURE ? FAILURE
           : cause->finding.kind == FINDING_EXIT  ? EXIT
           : cause->bit & ranking->leading        ? LEADING
           : cause->bit & ranking->used           ? USED
                                                  : OVERWRITTEN;
}

static gint in_report_order(gconstpointer first, gconstpointer second, gpointer ranking)
{
    const struct cause *a = *(struct cause *const *)first, *b = *(struct cause *const *)second;
    return rank_of(a, ranking) - rank_of(b, ranking) ?: (a->step > b->step) - (a->step < b->step);
}

GPtrArray *causes_finish(struct causes *causes, cause_set used)
{
    GPtrArray *list = causes->list;
    struct ranking ranking = {.used = used};
    for (guint i = 0; i < list->len; i++)
        ranking.leading |= ((const struct cause *)list->pdata[i])->ancestors;
    g_ptr_array_sort_with_data(list, in_report_order, &ranking);
    g_ptr_array_unref(causes->in_part);
    g_hash_table_unref(causes->by_key);
    g_hash_table_unref(causes->paths);
    g_hash_table_unref(causes->culprits);
    g_free(causes);
    return list;
}
