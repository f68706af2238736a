#include "analysis/finding.h"

#include "analysis/arguments.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KINDS] = {
        NULL, "outputs", "rounding", "args", "shapes", "sequence", "outside", "failure",
    };
    return names[kind];
}

const struct array *finding_array(const struct finding *finding, int run)
{
    const struct op *op = finding->ops[run];
    if (!finding->has_array || !op || finding->position >= op->counts[finding->side])
        return NULL;
    return &op->arrays[finding->side][finding->position];
}

struct elements finding_argument(const struct finding *finding, int run)
{
    return arguments_named(finding->ops[run], finding->argument);
}
