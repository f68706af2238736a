#include "user/libnd4j/op_names.h"

#include "analysis/ops/semantics.h"
#include "nd4j/legacy_ops.h"

#include <inttypes.h>
#include <string.h>

enum { BYTE_VALUES = 256, SHUFFLES_AN_ENTRY = 31 };

static gpointer make_hash_table(G_GNUC_UNUSED gpointer unused)
{
    static uint64_t table[BYTE_VALUES];
    uint64_t h = 0x544B2FBACAAF1684;
    for (int i = 0; i < BYTE_VALUES; i++) {
        for (int round = 0; round < SHUFFLES_AN_ENTRY; round++) {
            h ^= h >> 7;
            h ^= h << 11;
            h ^= h >> 10;
        }
        table[i] = h;
    }
    return table;
}

uint64_t op_names_hash(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    const uint64_t *table = g_once(&once, make_hash_table, NULL), multiplier = 7664345821815920749;
    uint64_t h = 0xBB40E64DA205B064;
    /* Each character counts as two bytes, as in Java. */
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        h = (h * multiplier ^ table[*c]) * multiplier ^ table[0];
    return h;
}

static void add_legacy_ops(GArray *ops)
{
    for (enum family which = 0; which < FAMILIES; which++) {
        const struct legacy_family *family = &legacy_families[which];
        for (unsigned number = 0; number < family->count; number++) {
            struct named_op op = {
                legacy_op_key(which, number),
                g_intern_string(family->ops[number].name),
                {.extras = family->ops[number].extras, .extras_like_x = family->extras_like_x}};
            if (op.name)
                g_array_append_val(ops, op);
        }
    }
}

/* Every custom op is a class of its name with a method validateAndExecute(). */
static char *custom_op_name(const char *symbol, const char *prefix)
{
    if (!g_str_has_prefix(symbol, prefix))
        return NULL;
    char *name;
    size_t length = strtoul(symbol + strlen(prefix), &name, 10);
    bool is_op = length <= strlen(name) && g_str_has_prefix(name + length, "18validateAndExecute");
    return is_op ? g_strndup(name, length) : NULL;
}

static void add_plain_ops(GArray *ops, const GArray *entries)
{
    for (guint row = 0; row < entries->len; row++) {
        const struct entry *entry = &g_array_index(entries, struct entry, row);
        if (entry->spec.kind == ENTRY_PLAIN || entry->spec.kind == ENTRY_BLAS)
            g_array_append_vals(
                ops, &(struct named_op){.key = plain_op_key(row), .name = entry->name}, 1);
    }
}

GArray *op_names_list(const GArray *entries, const struct library *library,
                      const struct release *release)
{
    GArray *ops = g_array_new(FALSE, FALSE, sizeof(struct named_op));
    add_legacy_ops(ops);
    add_plain_ops(ops, entries);
    g_autofree char *prefix = g_strconcat("_ZN", release->prefix, "3ops", NULL);
    for (guint i = 0; i < library->symbols->len; i++) {
        g_autofree char *name =
            custom_op_name(g_array_index(library->symbols, struct symbol, i).name, prefix);
        if (!name)
            continue;
        struct named_op op = {op_names_hash(name),
                              g_intern_string(name),
                              {.beta = 1 + semantics_beta_argument(name)}};
        g_array_append_val(ops, op);
    }
    return ops;
}

const char *op_names_describe(const struct entry_spec *entry, uint64_t key)
{
    g_autofree char *name =
        entry->kind != ENTRY_LEGACY
            ? g_strdup_printf("custom#%" PRId64, (int64_t)key)
            : g_strdup_printf("%s#%d", legacy_families[entry->family].name, (int32_t)key);
    return g_intern_string(name);
}
