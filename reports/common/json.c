#include "reports/common/json.h"

#include "base/text.h"

#include <stdio.h>

GString *json_member(GString *out, const char *name)
{
    if (out->len && out->str[out->len - 1] != '{' && out->str[out->len - 1] != '[')
        g_string_append_c(out, ',');
    if (name) {
        text_append_json(out, name, -1);
        g_string_append_c(out, ':');
    }
    return out;
}

void json_add_text(GString *out, const char *name, const char *text)
{
    text_append_json(json_member(out, name), text, -1);
}

void json_add_integer(GString *out, const char *name, int64_t number)
{
    text_append_integer(json_member(out, name), number);
}

void json_add_count(GString *out, const char *name, int64_t number)
{
    if (number < 0)
        json_add_text(out, name, NULL);
    else
        json_add_integer(out, name, number);
}

void json_add_flag(GString *out, const char *name, bool flag)
{
    g_string_append(json_member(out, name), flag ? "true" : "false");
}

void json_print(const GString *out)
{
    puts(out->str);
}

/* The last character stays, since it tells json_member() whether a comma is due. */
void json_spill(GString *out)
{
    if (out->len < BUFSIZ)
        return;
    fwrite(out->str, 1, out->len - 1, stdout);
    g_string_erase(out, 0, (gssize)out->len - 1);
}
