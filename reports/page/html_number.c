#include "reports/page/html_number.h"

#include "store/model/dtype.h"

#include <math.h>

void html_add_number(struct json *out, const char *name, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    GString *value = json_member(out, name);
    if (isfinite(number))
        g_string_append(value, g_ascii_formatd(text, sizeof text, "%.3g", number));
    else
        number_append_json(value, number);
}
