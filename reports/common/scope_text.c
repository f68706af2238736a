#include "reports/common/scope_text.h"

#include <inttypes.h>

char *scope_place_text(const struct scope *scope)
{
    if (!scope)
        return NULL;
    GString *text = g_string_new(NULL);
    if (scope->layer)
        g_string_printf(text, "layer '%s'", scope->layer);
    else if (scope->layer_index != NO_LAYER)
        g_string_printf(text, "layer %" PRId64, scope->layer_index);
    if (scope->layer_type)
        g_string_append_printf(text, text->len ? " (%s)" : "a layer (%s)", scope->layer_type);
    if (scope->variable)
        g_string_append_printf(text, "%svariable '%s'", text->len ? ", " : "", scope->variable);
    else if (scope->graph_op)
        g_string_append_printf(text, "%sgraph op '%s'", text->len ? ", " : "", scope->graph_op);
    return g_string_free(text, !text->len);
}

char *scope_header_text(const struct op_header *op)
{
    static const struct {
        const char *article, *noun, *link;
    } phases[PHASES] = {
        [PHASE_UNKNOWN] = {"", "", ""},
        [PHASE_FORWARD] = {"the ", "forward pass", " of "},
        [PHASE_BACKWARD] = {"the ", "backward pass", " of "},
        [PHASE_UPDATER] = {"the ", "updater step", " of "},
        [PHASE_SCORE] = {"the ", "score", " of "},
        [PHASE_INFERENCE] = {"", "inference", " at "},
    };
    enum phase phase = op->scope ? op->scope->phase : PHASE_UNKNOWN;
    g_autofree char *place = scope_place_text(op->scope);
    if (phase == PHASE_UNKNOWN && op->iteration == NO_ITERATION)
        return place ? g_strconcat("in ", place, NULL) : NULL;

    GString *text = g_string_new(NULL);
    g_string_printf(text, "in %s%s%s", place ?: "", place ? ", " : phases[phase].article,
                    phases[phase].noun);
    if (op->iteration != NO_ITERATION)
        g_string_append_printf(text, "%siteration %" PRId64, phases[phase].link, op->iteration);
    return g_string_free(text, FALSE);
}

char *scope_text(const struct op *op)
{
    struct op_header header = op_header_of(op);
    return scope_header_text(&header);
}

char *test_text(const struct test *test)
{
    if (!test || !test->repetition)
        return test ? g_strdup(test->name) : NULL;
    return g_strdup_printf("%s (run %" PRIu64 ")", test->name, (uint64_t)test->repetition + 1);
}
