#include "reports/shell/filters.h"

bool filters_parse(const struct request *request, struct filter *filter, GError **error)
{
    return filter_from_options(request->given, filter, error);
}

bool filters_given(const struct request *request)
{
    for (const struct option *option = filter_options; option->name; option++)
        if (request_flag(request, option->name))
            return true;
    return false;
}

static bool note_found(G_GNUC_UNUSED const struct op_header *op, void *found)
{
    *(bool *)found = true;
    return false;
}

bool filters_pass_any(const struct filter *filter, struct log_reader *reader)
{
    bool found = false;
    filter_ops(filter, reader, note_found, &found);
    return found;
}
