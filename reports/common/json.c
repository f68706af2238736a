#include "reports/common/json.h"

#include "base/text.h"

struct json *json_new(void)
{
    struct json *out = g_new(struct json, 1);
    *out = (struct json){.text = g_string_new(NULL), .closers = g_string_new(NULL)};
    return out;
}

struct json *json_new_object(void)
{
    struct json *out = json_new();
    json_begin_object(out, NULL);
    return out;
}

struct json *json_new_array(void)
{
    struct json *out = json_new();
    json_begin_array(out, NULL);
    return out;
}

void json_free(struct json *out)
{
    g_string_free(out->text, TRUE);
    g_string_free(out->closers, TRUE);
    g_free(out);
}

struct json *json_reset(struct json *out)
{
    *out = (struct json){.text = g_string_truncate(out->text, 0),
                         .closers = g_string_truncate(out->closers, 0)};
    return out;
}

static void break_line(struct json *out)
{
    if (out->needs_newline)
        g_string_append_c(out->text, '\n');
    out->needs_newline = false;
}

GString *json_member(struct json *out, const char *name)
{
    if (out->needs_comma)
        g_string_append_c(out->text, ',');
    out->needs_comma = true;
    break_line(out);
    if (name) {
        text_append_json(out->text, name, -1);
        g_string_append_c(out->text, ':');
    }
    return out->text;
}

GString *json_key(struct json *out, const char *name)
{
    json_member(out, name);
    out->needs_comma = false;
    return out->text;
}

void json_newline(struct json *out)
{
    out->needs_newline = true;
}

void json_begin_object(struct json *out, const char *name)
{
    g_string_append_c(json_key(out, name), '{');
    g_string_append_c(out->closers, '}');
}

void json_begin_array(struct json *out, const char *name)
{
    g_string_append_c(json_key(out, name), '[');
    g_string_append_c(out->closers, ']');
}

void json_end(struct json *out)
{
    g_assert(out->closers->len);
    break_line(out);
    g_string_append_c(out->text, out->closers->str[out->closers->len - 1]);
    g_string_truncate(out->closers, out->closers->len - 1);
    out->needs_comma = true;
}

void json_add_text(struct json *out, const char *name, const char *text)
{
    text_append_json(json_member(out, name), text, -1);
}

void json_add_null(struct json *out, const char *name)
{
    g_string_append(json_member(out, name), "null");
}

void json_add_integer(struct json *out, const char *name, int64_t number)
{
    text_append_integer(json_member(out, name), number);
}

void json_add_count(struct json *out, const char *name, int64_t number)
{
    if (number < 0)
        json_add_null(out, name);
    else
        json_add_integer(out, name, number);
}

void json_add_flag(struct json *out, const char *name, bool flag)
{
    g_string_append(json_member(out, name), flag ? "true" : "false");
}

void json_add_members(struct json *out, const struct json *members)
{
    g_assert(!members->closers->len);
    if (members->text->len)
        g_string_append_len(json_member(out, NULL), members->text->str, (gssize)members->text->len);
}

void json_flush(struct json *out, FILE *file)
{
    fwrite(out->text->str, 1, out->text->len, file);
    g_string_truncate(out->text, 0);
}

void json_spill(struct json *out)
{
    if (out->text->len >= BUFSIZ)
        json_flush(out, stdout);
}

GString *json_finish(struct json *out)
{
    while (out->closers->len)
        json_end(out);
    return out->text;
}

void json_print(struct json *out)
{
    puts(json_finish(out)->str);
}
