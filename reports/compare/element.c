#include "reports/compare/element.h"

void element_append_index(GString *out, const struct finding *finding, int64_t index)
{
    const struct layout *layout = finding_array(finding, A)->layout;
    int64_t place[LAYOUT_MAX_RANK];
    for (int i = layout->rank - 1; i >= 0; i--) {
        place[i] = index % layout->shape[i];
        index /= layout->shape[i];
    }
    layout_append_list(out, place, layout->rank);
}

void element_append_value(GString *out, element_style *style, const struct comparison *comparison,
                          const struct finding *finding, int run, int64_t index)
{
    struct elements elements;
    g_autofree void *values =
        log_reader_values(comparison->traces[run]->reader, finding_array(finding, run), &elements);
    if (values)
        style(out, &elements, index);
    else
        g_string_append(out, "null");
}
