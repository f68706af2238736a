#include "base/symbol.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 16384, SHORT_ENOUGH = 100 };

struct demangling {
    char text[LONGEST_NAME];
    size_t length;
    jmp_buf escape;
};

/* A short name can spell an endless one. This demangler allocates nothing, so it can be left. */
static void take_piece(const char *piece, size_t length, void *data)
{
    struct demangling *demangling = data;
    if (length > LONGEST_NAME - demangling->length)
        longjmp(demangling->escape, 1);
    memcpy(demangling->text + demangling->length, piece, length);
    demangling->length += length;
}

static char *demangle(const char *name, int parts)
{
    struct demangling demangling;
    demangling.length = 0;
    if (setjmp(demangling.escape) == 0)
        if (cplus_demangle_v3_callback(name, parts, take_piece, &demangling))
            return g_strndup(demangling.text, demangling.length);
    return g_strndup(name, LONGEST_NAME);
}

char *symbol_demangle(const char *name)
{
    return demangle(name, DMGL_PARAMS);
}

char *symbol_demangle_bare(const char *name)
{
    return demangle(name, DMGL_NO_OPTS);
}

/* Leaves out what is inside parentheses, and what is more than `levels` deep in angle brackets. */
static char *cut_inside(const char *name, int levels)
{
    static const char anonymous[] = "(anonymous namespace)", operator[] = "operator";
    GString *text = g_string_new(NULL);
    int round = 0, angle = 0;
    for (const char *at = name; *at; at++) {
        size_t whole = g_str_has_prefix(at, anonymous) ? strlen(anonymous)
                       : g_str_has_prefix(at, operator)
                           ? strlen(operator) + strspn(at + strlen(operator), "<>=-")
                           : 0;
        round -= !whole && *at == ')' && round;
        angle -= !whole && *at == '>' && angle && !round;
        if (!round && angle <= levels)
            g_string_append_len(text, at, (gssize)MAX(whole, 1));
        if (!whole && !round && *at == '<' && angle == levels)
            g_string_append(text, "...");
        if (whole)
            at += whole - 1;
        else if (*at == '(' || (*at == '<' && !round))
            ++*(*at == '(' ? &round : &angle);
    }
    return g_string_free(text, FALSE);
}

char *symbol_shorten(const char *name)
{
    /* An overloaded JNI method has its parameters after two underscores. */
    if (g_str_has_prefix(name, "Java_") && strstr(name, "__"))
        return g_strndup(name, strstr(name, "__") - name);
    g_autofree char *text = cut_inside(name, G_MAXINT);
    return strlen(text) <= SHORT_ENOUGH ? g_steal_pointer(&text) : cut_inside(name, 1);
}
