#include "reports/page/run/curves.h"

#include "analysis/training/updates.h"
#include "reports/common/memory_text.h"
#include "reports/common/scope_text.h"
#include "reports/page/page.h"

#include <math.h>
#include <stddef.h>

enum { MOST_MODELS = 12, MOST_POINTS = 500, MOST_LINES = 200 };

/* Of a model's weights and updates, to work out each layer's ratio. */
#define MOST_BYTES_READ ((int64_t)512 << 20)

static bool is_worse(const struct model_pass *pass, const struct model_pass *other)
{
    return isfinite(other->loss.value) && !(pass->loss.value <= other->loss.value);
}

/* Of guint. Each stands for a stretch of passes, and has its worst loss, so that spikes show. */
static GArray *choose_passes(const struct model *model)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint));
    guint stride = (model->passes->len - 1) / MOST_POINTS + 1;
    for (guint pass = 0; pass < model->passes->len; pass++) {
        if (pass % stride == 0)
            g_array_append_val(chosen, pass);
        guint *last = &g_array_index(chosen, guint, chosen->len - 1);
        if (is_worse(model_pass_at(model, pass), model_pass_at(model, *last)))
            *last = pass;
    }
    return chosen;
}

static void measure_updates(struct log_reader *reader, struct model *model, const GArray *chosen)
{
    int64_t read = 0;
    for (guint i = 0; i < chosen->len; i++)
        if (read <= MOST_BYTES_READ / chosen->len * i)
            read += model_measure_updates(reader, model, g_array_index(chosen, guint, i));
}

static void add_measure(struct json *out, struct measure measure)
{
    if (measure.op == NO_OP)
        json_add_null(out, NULL);
    else
        page_add_number(out, NULL, measure.value);
}

static void add_layer(struct json *out, const struct model *model, guint layer,
                      const GArray *chosen)
{
    static const struct {
        const char *name;
        size_t offset;
    } curves[] = {{"output", offsetof(struct layer_pass, output)},
                  {"gradient", offsetof(struct layer_pass, gradient)},
                  {"update", offsetof(struct layer_pass, update)}};
    g_autofree char *name =
        scope_place_text(((const struct model_layer *)model->layers->pdata[layer])->scope);
    json_begin_object(out, NULL);
    json_add_text(out, "name", name);
    for (size_t curve = 0; curve < G_N_ELEMENTS(curves); curve++) {
        json_begin_array(out, curves[curve].name);
        for (guint i = 0; i < chosen->len; i++)
            add_measure(
                out, G_STRUCT_MEMBER(struct measure,
                                     layer_pass_at(model, layer, g_array_index(chosen, guint, i)),
                                     curves[curve].offset));
        json_end(out);
    }
    json_end(out);
}

static void add_model(struct json *out, struct log_reader *reader, struct model *model)
{
    g_autoptr(GArray) chosen = choose_passes(model);
    measure_updates(reader, model, chosen);
    json_begin_object(out, NULL);
    json_add_flag(out, "trained", model->is_trained);
    json_add_integer(out, "count", model->passes->len);
    json_begin_array(out, "passes");
    for (guint i = 0; i < chosen->len; i++) {
        guint number = g_array_index(chosen, guint, i);
        const struct model_pass *pass = model_pass_at(model, number);
        json_begin_array(out, NULL);
        json_add_integer(out, NULL,
                         model->is_trained && pass->iteration >= 0 ? pass->iteration : number);
        json_add_integer(out, NULL, pass->first_op);
        add_measure(out, pass->loss);
        add_measure(out,
                    (struct measure){pass->update.op, pass->update.value / pass->weights.value});
        json_end(out);
    }
    json_end(out);
    json_begin_array(out, "layers");
    for (guint layer = 0; layer < model->layers->len; layer++)
        add_layer(out, model, layer, chosen);
    json_end(out);
    json_end(out);
}

static bool find_models(const struct op_header *op, void *finder)
{
    model_finder_add(finder, op);
    return true;
}

static gint trained_then_longest(gconstpointer first, gconstpointer second)
{
    const struct model *a = *(struct model *const *)first, *b = *(struct model *const *)second;
    return b->is_trained - a->is_trained
               ?: (a->passes->len < b->passes->len) - (a->passes->len > b->passes->len);
}

void page_add_models(struct json *out, struct log_reader *reader)
{
    struct model_finder *finder = model_finder_new(reader);
    scan_ops(reader, 0, INT64_MAX, find_models, finder);
    g_autoptr(GPtrArray) models = model_finder_finish(finder);
    g_ptr_array_sort(models, trained_then_longest);
    json_add_integer(out, "modelCount", models->len);
    json_begin_array(out, "models");
    for (guint i = 0; i < MIN(models->len, MOST_MODELS); i++)
        add_model(out, reader, models->pdata[i]);
    json_end(out);
}

static void add_points(struct json *out, const struct memory_usage *usage)
{
    json_begin_array(out, "points");
    for (guint i = 0; i < usage->points->len; i++) {
        const struct memory_point *point = &g_array_index(usage->points, struct memory_point, i);
        json_begin_array(out, NULL);
        json_add_integer(out, NULL, point->at_ns);
        for (enum allocation_kind kind = 0; kind < ALLOCATION_KINDS; kind++)
            json_add_integer(out, NULL, point->bytes[kind]);
        json_end(out);
    }
    json_end(out);
    json_begin_array(out, "resident");
    guint stride = usage->samples->len / (4 * MOST_POINTS) + 1;
    for (guint i = 0, seen = 0; i < usage->samples->len; i++) {
        const struct memory_sample *sample =
            &g_array_index(usage->samples, struct memory_sample, i);
        if (sample->kind != SAMPLE_RESIDENT || seen++ % stride)
            continue;
        json_begin_array(out, NULL);
        json_add_integer(out, NULL, sample->at_ns);
        json_add_integer(out, NULL, sample->bytes);
        json_end(out);
    }
    json_end(out);
}

static void add_holdings(struct json *out, const struct memory_usage *usage)
{
    json_begin_array(out, "lines");
    for (guint i = 0; i < MIN(usage->lines->len, MOST_LINES); i++) {
        const struct holding *line = &g_array_index(usage->lines, struct holding, i);
        g_autofree char *name = frame_location(stack_headline(line->first.stack));
        json_begin_object(out, NULL);
        json_add_text(out, "name", name);
        json_add_text(out, "kind", allocation_kind_names[line->first.kind]);
        json_add_text(out, "state", memory_fate_name(holding_fate(usage, line)));
        json_add_integer(out, "peak", line->bytes[AT_PEAK]);
        json_add_integer(out, "end", line->bytes[AT_END]);
        json_end(out);
    }
    json_end(out);
}

void page_add_memory(struct json *out, struct log_reader *reader)
{
    g_autoptr(GPtrArray) usages = memory_usages(reader);
    json_begin_array(out, "memory");
    for (guint i = 0; i < usages->len; i++) {
        const struct memory_usage *usage = usages->pdata[i];
        g_autofree char *process = process_text(usage->process);
        json_begin_object(out, NULL);
        json_add_text(out, "process", process);
        json_add_integer(out, "endNs", usage->at_ns[AT_END]);
        add_points(out, usage);
        add_holdings(out, usage);
        json_end(out);
    }
    json_end(out);
}
