#include "reports/page/page.h"

#include "store/model/dtype.h"

#include <math.h>
#include <string.h>

static const char markup[] =
#include "reports/page/page.html.inc"
    ;
static const char style[] =
#include "reports/page/page.css.inc"
    ;

/* A Content-Security-Policy names the inline text that may run by its SHA-256, in base 64. */
static char *policy_hash(const char *text)
{
    guint8 digest[256 / CHAR_BIT];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* With no "<" in it, nothing in the data can end its script element. */
static void write_data(FILE *stream, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        fwrite(json, 1, bracket - json, stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
}

void page_write(FILE *stream, const char *body, const char *script, struct json *data)
{
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);
    g_autoptr(GString) page = g_string_new(markup);
    g_string_replace(page, "{{style hash}}", style_hash, 1);
    g_string_replace(page, "{{script hash}}", script_hash, 1);
    g_string_replace(page, "{{style}}", style, 1);
    g_string_replace(page, "{{body}}", body, 1);
    g_string_replace(page, "{{script}}", script, 1);
    g_auto(GStrv) halves = g_strsplit(page->str, "{{data}}", 2);
    fputs(halves[0], stream);
    write_data(stream, json_finish(data)->str);
    fputs(halves[1], stream);
}

void page_add_number(struct json *out, const char *name, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    GString *value = json_member(out, name);
    if (isfinite(number))
        g_string_append(value, g_ascii_formatd(text, sizeof text, "%.3g", number));
    else
        number_append_json(value, number);
}
