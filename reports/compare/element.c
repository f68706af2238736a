#include "reports/compare/element.h"

#include "reports/common/parameter_text.h"

void element_append_index(GString *out, const struct finding *finding, int64_t index)
{
    layout_append_coordinates(out, finding_array(finding, A)->layout, index);
}

char *element_parameter(const struct comparison *comparison, const struct finding *finding,
                        int64_t index)
{
    for (int run = A; run < RUNS; run++) {
        char *text = parameter_text(comparison->runs[run]->reader, finding->slots[run].op,
                                    finding_array(finding, run), index);
        if (text)
            return text;
    }
    return NULL;
}

void element_append_value(GString *out, element_style *style, const struct comparison *comparison,
                          const struct finding *finding, int run, int64_t index)
{
    struct elements elements;
    g_autofree void *values =
        log_reader_values(comparison->runs[run]->reader, finding_array(finding, run), &elements);
    if (values)
        style(out, &elements, index);
    else
        g_string_append(out, "null");
}
