/* The file that --write-accept writes. */
#include "base/text.h"
#include "reports/compare/command_line.h"
#include "reports/compare/sentences.h"
#include "reports/compare/views.h"
#include "reports/compare/wording.h"

#include <math.h>

static const char preamble[] =
    "# Causes that are accepted, for oplog-compare --accept. Delete those that you do not accept,\n"
    "# and say why you accept the rest. A key may list several names, with ';' between them and\n"
    "# '*' for any text. Leave out a key to accept more, or give a bound to accept less.\n";

static bool have_same_methods(const struct culprit *a, const struct culprit *b)
{
    for (enum accept_key key = ACCEPT_METHOD; key <= ACCEPT_LAYER; key++) {
        g_autofree char *x = accept_key_value(key, a);
        g_autofree char *y = accept_key_value(key, b);
        if (!x != !y || ((key == ACCEPT_CALLER || key == ACCEPT_CALL) && g_strcmp0(x, y) != 0))
            return false;
    }
    return true;
}

static void set_key(GKeyFile *keys, const char *title, enum accept_key key,
                    const GPtrArray *culprits)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < culprits->len; i++) {
        g_autofree char *value = accept_key_value(key, culprits->pdata[i]);
        if (value && !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, g_steal_pointer(&value));
    }
    if (values->len == 1 && !strchr(values->pdata[0], ';'))
        g_key_file_set_string(keys, title, accept_key_name(key), values->pdata[0]);
    else if (values->len)
        g_key_file_set_string_list(keys, title, accept_key_name(key),
                                   (const char *const *)values->pdata, values->len);
}

static void put_entry(FILE *stream, const struct comparison *comparison, const struct cause *cause,
                      const GPtrArray *culprits, guint number)
{
    g_autofree char *title = g_strdup_printf("cause %u", number);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_string(keys, title, "kind", finding_kind_name(cause->finding.kind));
    for (enum accept_key key = 0; key <= ACCEPT_LAYER; key++)
        set_key(keys, title, key, culprits);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    g_autofree char *sentence = sentence_of_cause(comparison, cause);
    g_autofree char *comment = text_for_terminal(sentence);
    fprintf(stream, "\n# %s.\n%s", comment, text);
    if (isfinite(cause->error))
        fprintf(stream, "# bound=%g\n", tolerance_passing(cause->error));
}

/* One entry for each call of the user's that the cause has ops in. */
static void put_cause(FILE *stream, const struct comparison *comparison, const struct cause *cause,
                      guint *number)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < cause->culprits->len; i++) {
        struct culprit *culprit = &g_array_index(cause->culprits, struct culprit, i);
        guint at = 0;
        while (at < groups->len &&
               !have_same_methods(((GPtrArray *)groups->pdata[at])->pdata[0], culprit))
            at++;
        if (at == groups->len)
            g_ptr_array_add(groups, g_ptr_array_new());
        g_ptr_array_add(groups->pdata[at], culprit);
    }
    for (guint i = 0; i < groups->len; i++)
        put_entry(stream, comparison, cause, groups->pdata[i], ++*number);
}

void write_as_accept_file(FILE *stream, const struct comparison *comparison)
{
    const struct accept_file *before = comparison->accept_file;
    fputs(before ? before->text : preamble, stream);
    guint number = before ? before->entries->len : 0;
    const GPtrArray *causes = comparison->judgement.causes;
    for (guint i = 0; i < causes->len; i++)
        if (!((const struct cause *)causes->pdata[i])->is_accepted)
            put_cause(stream, comparison, causes->pdata[i], &number);
}
