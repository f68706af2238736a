#include "analysis/compare/accept.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };

static const char *const key_names[ACCEPT_KEYS] = {
    [ACCEPT_OP] = "op",         [ACCEPT_ARGUMENT] = "argument", [ACCEPT_METHOD] = "method",
    [ACCEPT_CALLER] = "caller", [ACCEPT_CALL] = "call",         [ACCEPT_VARIABLE] = "variable",
    [ACCEPT_LAYER] = "layer",   [ACCEPT_PHASE] = "phase",       [ACCEPT_TEST] = "test",
};

const char *accept_key_name(enum accept_key key)
{
    return key_names[key];
}

/* The compiler numbers lambdas and anonymous classes in the order of the source. */
static char *method_of(const struct frame *frame)
{
    if (!frame)
        return NULL;
    GString *name = g_string_new(NULL);
    g_autofree char *whole = g_strconcat(frame->class_name, ".", frame->method, NULL);
    for (const char *at = whole; *at; at++) {
        g_string_append_c(name, *at);
        at += *at == '$' ? strspn(at + 1, "0123456789") : 0;
    }
    return g_string_free(name, FALSE);
}

char *accept_key_value(enum accept_key key, const struct culprit *culprit)
{
    const struct stack *stack = culprit->op ? culprit->op->stack : NULL;
    bool is_in_library = stack_caller(stack) && stack_is_in_library(stack);
    const struct scope *scope = culprit->op ? culprit->op->scope : NULL;
    switch (key) {
    case ACCEPT_OP:
        return culprit->op ? g_strdup(culprit->op->name) : NULL;
    case ACCEPT_ARGUMENT:
        return g_strdup(culprit->argument);
    case ACCEPT_METHOD:
        return method_of(stack_site(stack));
    case ACCEPT_CALLER:
        return method_of(stack_caller(stack));
    case ACCEPT_VARIABLE:
        return g_strdup(scope_variable(scope));
    case ACCEPT_LAYER:
        return scope ? g_strdup(scope->layer) : NULL;
    case ACCEPT_PHASE:
        return scope ? g_strdup(phase_name(scope->phase)) : NULL;
    case ACCEPT_TEST:
        return culprit->op && culprit->op->test ? g_strdup(culprit->op->test->name) : NULL;
    default:
        return is_in_library ? method_of(stack_frame(stack, stack->caller - 1)) : NULL;
    }
}

static void entry_clear(gpointer data)
{
    struct accept_entry *entry = data;
    g_free(entry->title);
    for (int key = 0; key < ACCEPT_KEYS; key++)
        g_strfreev(entry->globs[key]);
}

void accept_file_free(struct accept_file *file)
{
    g_array_unref(file->entries);
    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

static bool take_key(struct accept_entry *entry, GKeyFile *keys, const char *key, GError **error)
{
    g_auto(GStrv) values = g_key_file_get_string_list(keys, entry->title, key, NULL, error);
    if (!values)
        return false;
    for (char **value = values; *value; value++)
        g_strstrip(*value);
    if (!values[0] || !*values[0])
        return fail(error, "%s has no value", key);
    char *end;
    if (g_str_equal(key, "kind"))
        return (!entry->kind && !values[1] && (entry->kind = finding_kind_named(values[0]))) ||
               fail(error, "an entry has one kind, such as args, outside, outputs or sequence");
    if (g_str_equal(key, "bound"))
        return (isinf(entry->bound) && (entry->bound = g_ascii_strtod(values[0], &end)) >= 0 &&
                !*end && !values[1]) ||
               fail(error, "an entry has one bound, a relative error such as 1e-3");
    for (int known = 0; known < ACCEPT_KEYS; known++) {
        if (!g_str_equal(key, key_names[known]))
            continue;
        if (entry->globs[known])
            return fail(error, "%s is given twice; put a ';' between several", key);
        entry->globs[known] = g_steal_pointer(&values);
        return true;
    }
    return fail(error,
                "'%s' is none of kind, op, argument, method, caller, call, variable, layer, phase, "
                "test and bound",
                key);
}

/* GLib's errors have no line, and it merges groups of one name. So it is given one line at a time.
 */
static bool take_line(struct accept_file *file, const char *line, int number, GError **error)
{
    GArray *entries = file->entries;
    struct accept_entry *entry =
        entries->len ? &g_array_index(entries, struct accept_entry, entries->len - 1) : NULL;
    bool continues = entry && line[strspn(line, " \t")] != '[';
    g_autofree char *text =
        continues ? g_strdup_printf("[%s]\n%s", entry->title, line) : g_strdup(line);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_key_file_load_from_data(keys, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return fail(error, "expected a # comment, a [title], or after a title, key=value");
    g_autofree char *title = g_key_file_get_start_group(keys);
    if (!continues && title) {
        struct accept_entry new = {
            .title = g_steal_pointer(&title), .line = number, .bound = INFINITY};
        g_array_append_val(entries, new);
    }
    g_auto(GStrv) names = continues ? g_key_file_get_keys(keys, entry->title, NULL, NULL) : NULL;
    return !names || !names[0] || take_key(entry, keys, names[0], error);
}

static bool parse(struct accept_file *file, GError **error)
{
    const char *text =
        file->text + (g_str_has_prefix(file->text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (!take_line(file, g_strchomp(lines[i]), i + 1, error)) {
            g_prefix_error(error, "%s:%d: ", file->path, i + 1);
            return false;
        }
    }
    for (guint i = 0; i < file->entries->len; i++) {
        const struct accept_entry *entry = &g_array_index(file->entries, struct accept_entry, i);
        if (!entry->kind || (entry->kind != FINDING_EXIT && !entry->globs[ACCEPT_OP]))
            return fail(error, "%s:%d: this entry has no %s", file->path, entry->line,
                        entry->kind ? "op" : "kind");
    }
    return true;
}

static bool read_text(struct accept_file *file, GError **error)
{
    FILE *stream = fopen(file->path, "re");
    file->text = g_malloc0(MOST_BYTES + 2);
    size_t size = stream ? fread(file->text, 1, MOST_BYTES + 1, stream) : 0;
    bool was_read = (stream && !ferror(stream)) || fail_errno(error, "cannot read %s", file->path);
    if (stream)
        (void)fclose(stream);
    if (was_read && size > MOST_BYTES)
        return fail(error, "%s is over 1 MiB, which is too large for a file of accepted causes",
                    file->path);
    return was_read &&
           (strlen(file->text) == size ||
            fail(error, "%s is not text in UTF-8; save it in that encoding", file->path));
}

struct accept_file *accept_file_read(const char *path, GError **error)
{
    g_autoptr(AcceptFile) file = g_new0(struct accept_file, 1);
    file->path = g_strdup(path);
    file->entries = g_array_new(FALSE, FALSE, sizeof(struct accept_entry));
    g_array_set_clear_func(file->entries, entry_clear);
    return read_text(file, error) && parse(file, error) ? g_steal_pointer(&file) : NULL;
}

static bool names(const struct accept_entry *entry, char *const values[ACCEPT_KEYS])
{
    for (int key = 0; key < ACCEPT_KEYS; key++) {
        bool matches = !entry->globs[key];
        for (char **glob = entry->globs[key]; glob && *glob; glob++)
            matches |= values[key] && g_pattern_match_simple(*glob, values[key]);
        if (!matches)
            return false;
    }
    return true;
}

static bool accepts_culprit(struct accept_file *file, const struct cause *cause,
                            const struct culprit *culprit)
{
    char *values[ACCEPT_KEYS];
    for (int key = 0; key < ACCEPT_KEYS; key++)
        values[key] = accept_key_value(key, culprit);
    bool accepted = false;
    for (guint i = 0; i < file->entries->len; i++) {
        struct accept_entry *entry = &g_array_index(file->entries, struct accept_entry, i);
        if (entry->kind != cause->finding.kind || !names(entry, values))
            continue;
        entry->has_matched = true;
        if (cause->error <= entry->bound)
            accepted = true;
        else
            entry->excess = fmax(entry->excess, cause->error);
    }
    for (int key = 0; key < ACCEPT_KEYS; key++)
        g_free(values[key]);
    return accepted;
}

bool accept_file_accepts(struct accept_file *file, const struct cause *cause)
{
    bool accepted = true;
    for (guint i = 0; i < cause->culprits->len; i++)
        accepted &=
            accepts_culprit(file, cause, &g_array_index(cause->culprits, struct culprit, i));
    return accepted;
}
