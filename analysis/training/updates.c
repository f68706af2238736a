#include "analysis/training/updates.h"

#include <math.h>

enum { WEIGHTS, UPDATE };

static double sum_of_squares(const struct elements *elements, size_t first, size_t count)
{
    double sum = 0, block[256];
    for (size_t done = 0; done < count; done += G_N_ELEMENTS(block)) {
        size_t some = MIN(count - done, G_N_ELEMENTS(block));
        elements->dtype->widen(elements->data + (first + done) * elements->dtype->size, some,
                               block);
        for (size_t i = 0; i < some; i++)
            sum += block[i] * block[i];
    }
    return sum;
}

static void add_parameter(GHashTable *sums, const struct parameter *parameter,
                          const struct array *vector, const struct elements both[2])
{
    uint64_t offset = parameter->buffer + parameter->start - (vector->buffer + vector->start);
    size_t first = offset / both->dtype->size, count = parameter->layout.length;
    if (first > both->length || count > both->length - first)
        return;
    double *own = g_hash_table_lookup(sums, parameter->layer);
    if (!own)
        g_hash_table_insert(sums, (gpointer)parameter->layer, own = g_new0(double, 2));
    for (int which = WEIGHTS; which <= UPDATE; which++)
        own[which] += sum_of_squares(&both[which], first, count);
}

int64_t model_measure_updates(struct log_reader *reader, struct model *model, guint pass)
{
    g_autoptr(Op) op = log_reader_op(reader, model_pass_at(model, pass)->update.op);
    if (!op || op->counts[INPUTS] < 2 || !op->scope || op->scope->variable)
        return 0;
    const struct array *inputs = op->arrays[INPUTS];
    struct elements both[2];
    g_autofree void *weights = log_reader_values(reader, &inputs[WEIGHTS], &both[WEIGHTS]);
    g_autofree void *update = log_reader_values(reader, &inputs[UPDATE], &both[UPDATE]);
    if (!weights || !update || both[WEIGHTS].length != both[UPDATE].length ||
        !both[WEIGHTS].dtype->widen || !both[UPDATE].dtype->widen)
        return 0;
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) parameters = log_reader_parameters(reader, op, &inputs[WEIGHTS]);
    for (guint i = 0; i < parameters->len; i++)
        add_parameter(sums, &g_array_index(parameters, struct parameter, i), inputs, both);
    for (guint i = 0; i < model->layers->len; i++) {
        struct model_layer *layer = model->layers->pdata[i];
        const double *own = g_hash_table_lookup(sums, layer->scope->layer);
        if (own)
            g_array_index(layer->passes, struct layer_pass, pass).update =
                (struct measure){op->id, sqrt(own[UPDATE] / own[WEIGHTS])};
    }
    return (int64_t)(both[WEIGHTS].bytes + both[UPDATE].bytes);
}
