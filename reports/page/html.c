#include "reports/page/html.h"

#include "reports/page/html_data.h"

#include <string.h>

static const char markup[] =
#include "reports/page/page.html.inc"
    ;
static const char style[] =
#include "reports/page/page.css.inc"
    ;
static const char script[] =
#include "reports/page/page.js.inc"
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

void write_as_html(FILE *stream, const struct comparison *comparison)
{
    g_autofree char *json = html_data(comparison);
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);
    g_autoptr(GString) page = g_string_new(markup);
    g_string_replace(page, "{{style hash}}", style_hash, 1);
    g_string_replace(page, "{{script hash}}", script_hash, 1);
    g_string_replace(page, "{{style}}", style, 1);
    g_string_replace(page, "{{script}}", script, 1);
    g_auto(GStrv) halves = g_strsplit(page->str, "{{data}}", 2);
    fputs(halves[0], stream);
    write_data(stream, json);
    fputs(halves[1], stream);
}
