#include "analysis/compare/finding.h"

#include "analysis/compare/arguments.h"

static const char *const kind_names[FINDING_KINDS] = {
    [FINDING_OUTPUTS] = "outputs", [FINDING_ROUNDING] = "rounding", [FINDING_ARGS] = "args",
    [FINDING_SHAPES] = "shapes",   [FINDING_SEQUENCE] = "sequence", [FINDING_OUTSIDE] = "outside",
    [FINDING_SOURCE] = "source",   [FINDING_FAILURE] = "failure",   [FINDING_EXIT] = "exit",
};

const char *finding_kind_name(enum finding_kind kind)
{
    return kind_names[kind];
}

enum finding_kind finding_kind_named(const char *name)
{
    for (enum finding_kind kind = FINDING_NONE + 1; kind < FINDING_KINDS; kind++)
        if (g_str_equal(name, kind_names[kind]))
            return kind;
    return FINDING_NONE;
}

struct finding finding_about_array(enum finding_kind kind, const struct op *const ops[RUNS],
                                   enum side side, unsigned position)
{
    return (struct finding){.kind = kind,
                            .ops = {ops[A], ops[B]},
                            .slots = {{ops[A], side, position}, {ops[B], side, position}}};
}

void finding_keep_first(struct finding *kept, const struct finding *finding, enum finding_kind kind)
{
    if (kept->kind || !kind)
        return;
    *kept = *finding;
    kept->kind = kind;
}

const struct op *finding_op(const struct finding *finding)
{
    return finding->ops[A] ?: finding->ops[B];
}

const struct array *finding_array(const struct finding *finding, int run)
{
    const struct operand_ref *slot = &finding->slots[run];
    if (!slot->op || slot->position >= slot->op->counts[slot->side])
        return NULL;
    return &slot->op->arrays[slot->side][slot->position];
}

struct elements finding_argument(const struct finding *finding, int run)
{
    return arguments_named(finding->ops[run], finding->argument);
}

void finding_keep_ops(const struct finding *finding)
{
    for (int run = A; run < RUNS; run++) {
        loaded_op_keep(finding->ops[run]);
        loaded_op_keep(finding->slots[run].op);
        loaded_op_keep(finding->origins[run]);
    }
}
