#include "base/cli.h"
#include "reports/common/terminal.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/aot/selection.h"
#include "reports/shell/aot/wording.h"
#include "reports/shell/render/outline.h"

enum { USUAL_LEVELS = 3, USUAL_NODES = 100, MOST_LEVELS = 1000 };

struct node {
    int32_t element;
    enum aot_relation relation;
    int depth;
    guint parent, first_child, children;
};

struct walk {
    const struct aot_selection *selection;
    bool backward;
    int64_t levels, most, left_out;
    GHashTable *on_the_way; /* to what --class names; or NULL */
};

/* Without --type, a class leads to classes, and anything else to the four main types. */
static bool is_shown(const struct walk *walk, int32_t root, int32_t number)
{
    if (walk->on_the_way)
        return g_hash_table_contains(walk->on_the_way, GINT_TO_POINTER(number));
    const struct aot_cache *cache = walk->selection->cache;
    enum aot_type type = aot_element(cache, number)->type;
    enum aot_type last = aot_element(cache, root)->type == AOT_CLASS ? AOT_CLASS : AOT_OBJECT;
    return (walk->selection->types || (type >= AOT_CLASS && type <= last)) &&
           aot_selection_passes(walk->selection, number);
}

/* Breadth first, so that each element comes once, by a shortest way, and --max cuts the furthest.
 */
static GArray *grow(struct walk *walk, int32_t root)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(struct node));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, GINT_TO_POINTER(root));
    g_array_append_vals(nodes, &(struct node){.element = root}, 1);
    for (guint at = 0; at < nodes->len; at++) {
        struct node parent = g_array_index(nodes, struct node, at);
        guint count;
        const struct aot_reference *all =
            aot_references(walk->selection->cache, parent.element, walk->backward, &count);
        parent.first_child = nodes->len;
        for (guint i = 0; i < count && parent.depth < walk->levels; i++) {
            int32_t other = walk->backward ? all[i].from : all[i].to;
            if (!is_shown(walk, root, other) || !g_hash_table_add(seen, GINT_TO_POINTER(other)))
                continue;
            if (nodes->len > walk->most)
                walk->left_out++;
            else
                g_array_append_vals(
                    nodes,
                    &(struct node){other, all[i].relation, .depth = parent.depth + 1, .parent = at},
                    1);
        }
        parent.children = nodes->len - parent.first_child;
        g_array_index(nodes, struct node, at) = parent;
    }
    return nodes;
}

/* The way to a chosen class may lead through others. */
static GHashTable *find_ways(const struct walk *walk, int32_t root)
{
    struct aot_selection anywhere = *walk->selection;
    anywhere.packages = NULL;
    g_autoptr(GArray) nodes =
        grow(&(struct walk){&anywhere, walk->backward, walk->levels, .most = INT64_MAX}, root);
    GHashTable *ways = g_hash_table_new(NULL, NULL);
    const struct node *all = (const struct node *)nodes->data;
    for (const struct node *node = all + nodes->len - 1; node > all; node--) {
        if (aot_selection_passes(walk->selection, node->element) ||
            g_hash_table_contains(ways, GINT_TO_POINTER(node->element))) {
            g_hash_table_add(ways, GINT_TO_POINTER(node->element));
            g_hash_table_add(ways, GINT_TO_POINTER(all[node->parent].element));
        }
    }
    return ways;
}

static void show(const struct walk *walk, struct outline *outline, const GArray *nodes, guint at,
                 bool is_last)
{
    const struct aot_cache *cache = walk->selection->cache;
    const struct node *node = &g_array_index(nodes, struct node, at);
    const char *relation = at ? aot_relation_text(node->relation, walk->backward) : NULL;
    outline_start(outline, node->depth, is_last);
    if (outline->json) {
        json_add_text(outline->json, "relation", relation);
        aot_add_members(outline->json, cache, node->element);
    } else {
        g_autofree char *state = aot_state_text(cache, node->element);
        terminal_print(STYLE_PLAIN, "%s%s", relation ?: "", relation ? " " : "");
        terminal_print(STYLE_KIND, "%s ", aot_element(cache, node->element)->type_name);
        terminal_print(STYLE_NAME, "%s", aot_name_text(cache, node->element));
        terminal_line("  %s", state);
    }
    for (guint i = 0; i < node->children; i++)
        show(walk, outline, nodes, node->first_child + i, i + 1 == node->children);
}

static bool tree(struct request *request, GError **error)
{
    g_auto(AotSelection) selection = {0};
    struct walk walk = {&selection, request_flag(request, "reverse"), USUAL_LEVELS,
                        .most = USUAL_NODES};
    if (!aot_selection_parse(request, &selection, error) ||
        !request_number(request, "level", &walk.levels, error) ||
        !request_number(request, "max", &walk.most, error))
        return false;
    g_autoptr(GArray) roots =
        aot_selection_find(request, &(struct aot_selection){.cache = selection.cache}, error);
    if (!roots)
        return false;
    walk.levels = CLAMP(walk.levels, 1, MOST_LEVELS);
    g_autoptr(Json) out = json_new_array();
    for (guint i = 0; i < roots->len; i++) {
        g_autoptr(GHashTable) ways =
            selection.packages ? find_ways(&walk, g_array_index(roots, int32_t, i)) : NULL;
        walk.on_the_way = ways;
        g_autoptr(GArray) nodes = grow(&walk, g_array_index(roots, int32_t, i));
        g_auto(Outline) outline = outline_new(request->json);
        show(&walk, &outline, nodes, 0, true);
        if (request->json)
            json_add_members(out, outline_finish(&outline));
    }
    if (request->json)
        json_print(out);
    fflush(stdout);
    cli_say_count(walk.left_out, "more element", "left out, with all below; --max shows more");
    if (!aot_file_of(selection.cache, AOT_TRAINING_LOG))
        cli_say("the links between classes are in the training log, which is not loaded");
    return true;
}

const struct command aot_command_tree = {
    .name = "tree",
    .operands = "CLASS|METHOD|SYMBOL|ADDRESS",
    .summary = "Show what an element brings into the AOT cache, or with --reverse why it is there",
    .details = "Each element comes once, by a shortest way. A class leads only to classes, unless\n"
               "--type names others.\n",
    .examples =
        "tree --reverse AdamUpdater\ntree Train --type Class,Method,Symbol,Object --level 1\n",
    .options =
        (const struct option[]){
            {.name = "reverse", .letter = 'r', .help = "Follow what refers to it"},
            {.name = "level", .value = "N", .help = "Go so many levels deep (3)"},
            {.name = "max", .value = "N", .help = "Show at most so many elements below it (100)"},
            {.name = "name",
             .value = "NAME",
             .help = "The same as the operand",
             .topic = TOPIC_CLASS},
            {0}},
    .more_options = aot_selection_options,
    .topic = TOPIC_CLASS,
    .most_operands = 1,
    .reads_cache = true,
    .run = tree,
};
