#include "analysis/compare/finding.h"

#include "analysis/compare/arguments.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KINDS] = {
        NULL, "outputs", "rounding", "args", "shapes", "sequence", "outside", "failure",
    };
    return names[kind];
}

struct finding finding_about_array(enum finding_kind kind, const struct op *const ops[RUNS],
                                   enum side side, unsigned position)
{
    return (struct finding){
        kind, {ops[A], ops[B]}, {{ops[A], side, position}, {ops[B], side, position}}};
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
    const struct slot *slot = &finding->slots[run];
    if (!slot->op || slot->position >= slot->op->counts[slot->side])
        return NULL;
    return &slot->op->arrays[slot->side][slot->position];
}

struct elements finding_argument(const struct finding *finding, int run)
{
    return arguments_named(finding->ops[run], finding->argument);
}
