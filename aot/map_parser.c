/* The map: an element on a line with "@@", and then its memory in hex, or an object's fields. */
#include "aot/parsers.h"

#include <stdlib.h>

enum { WORD = 8, HEX_DIGITS = 16, ANY_WORD = -1 };

/*
 * JDK 25 names no owners, so they come from pointers in the hex. The layout is HotSpot's private
 * one, so a pointer counts only if it leads to an element of the type that is given here.
 */
static const struct {
    int word;
    enum aot_type target;
} pointers[AOT_TYPES] = {
    [AOT_CLASS] = {15, AOT_CLASS},
    [AOT_CONSTANT_POOL] = {ANY_WORD, AOT_SYMBOL},
    [AOT_METHOD_COUNTERS] = {2, AOT_METHOD},
    [AOT_METHOD_DATA] = {1, AOT_METHOD},
    [AOT_CLASS_TRAINING] = {1, AOT_CLASS},
    [AOT_METHOD_TRAINING] = {1, AOT_METHOD},
    [AOT_COMPILATION] = {2, AOT_METHOD_TRAINING},
};
enum { LEVEL_WORD = 3 };

/* Something in this map. Of a parent's map, only classes and methods become elements. */
struct placed {
    uint64_t address;
    int32_t element; /* or AOT_NONE */
    enum aot_type type;
};

struct pointer {
    uint64_t address;
    const char *name; /* in place of the address, from later JDKs */
    int32_t from;
    uint8_t from_type, target, relation;
};

struct map_parser {
    struct aot_cache *cache;
    enum aot_file_kind kind;
    GArray *placed, *pointers;
    struct placed current;
    bool reads_hex;
    GString *scratch;
};

static void add_pointer(struct map_parser *parser, uint64_t address, enum aot_type target,
                        enum aot_relation relation)
{
    struct pointer pointer = {address, NULL,    parser->current.element, parser->current.type,
                              target,  relation};
    if (address)
        g_array_append_val(parser->pointers, pointer);
}

static int32_t class_in(struct map_parser *parser, const char *start, const char *end)
{
    const char *brackets = memchr(start, '[', end - start);
    g_string_append_len(g_string_truncate(parser->scratch, 0), start, (brackets ?: end) - start);
    return aot_named(parser->cache, AOT_CLASS, parser->scratch->str);
}

/* "int[] app.Demo.run(java.lang.String, long)" */
static void relate_method(struct map_parser *parser, int32_t method)
{
    struct aot_element *element = aot_element(parser->cache, method);
    const char *name = element->name, *space = strchr(name, ' '), *open = strchr(name, '(');
    const char *dot = space && open > space ? memrchr(space, '.', open - space) : NULL;
    if (!dot || element->owner != AOT_NONE)
        return;
    element->owner = class_in(parser, space + 1, dot);
    aot_add_reference(parser->cache, element->owner, method, AOT_OWNS);
    aot_add_reference(parser->cache, method, class_in(parser, name, space), AOT_USES);
    for (const char *at = open + 1, *end; *at && *at != ')'; at = end + strspn(end, ", ")) {
        end = at + strcspn(at, ",)");
        aot_add_reference(parser->cache, method, class_in(parser, at, end), AOT_USES);
    }
}

/* The child makes its own hidden classes. */
static int32_t find_parents_element(struct map_parser *parser, enum aot_type type,
                                    const char *type_name, const char *name)
{
    if ((type != AOT_CLASS && type != AOT_METHOD) || !name ||
        (aot_is_hidden(name) && aot_file_of(parser->cache, AOT_MAP)))
        return AOT_NONE;
    int32_t known = aot_named(parser->cache, type, name);
    return known != AOT_NONE ? known : aot_add_element(parser->cache, type, type_name, name);
}

static enum aot_type type_named(const char *name)
{
    enum aot_type type = AOT_TYPES - 1;
    while (type != AOT_OTHER && !g_str_equal(name, aot_type_names[type]))
        type--;
    return type;
}

static void set_level(struct map_parser *parser, uint32_t level)
{
    if (parser->current.element != AOT_NONE && level < AOT_LEVELS)
        aot_element(parser->cache, parser->current.element)->levels = 1 << level;
}

/* "4 void app.Demo.run()" of a compilation, and else only the owner's name. */
static void take_owner(struct map_parser *parser, char *name)
{
    enum aot_type type = parser->current.type;
    if (type == AOT_COMPILATION && g_ascii_isdigit(*name))
        set_level(parser, strtoul(name, &name, 10));
    struct pointer pointer = {0,
                              g_string_chunk_insert(parser->cache->strings, g_strchug(name)),
                              parser->current.element,
                              type,
                              type == AOT_CLASS_TRAINING ? AOT_CLASS : AOT_METHOD,
                              AOT_OWNS};
    g_array_append_val(parser->pointers, pointer);
}

/* "Class   520 java.lang.Cloneable", "Misc data 8 bytes" or "Object (0xfff80b8a) [B length: 2" */
static void take_element(struct map_parser *parser, uint64_t address, char *text)
{
    const char *word = strsep(&text, " ");
    enum aot_type type = type_named(word);
    long size = AOT_NONE;
    if (text && type == AOT_OBJECT) {
        text = *text == '(' ? strchr(text, ')') : text;
        text = text ? text + strspn(text, ") ") : NULL;
    } else if (text) {
        size = strtol(text + strcspn(text, "0123456789"), &text, 10);
        text = *text == ' ' && !g_str_equal(word, "Misc") ? text + 1 : NULL;
    }
    bool is_training = type >= AOT_METHOD_COUNTERS, is_named = text && *text;
    const char *name = is_named && !is_training ? text : NULL;
    if (!name && (type == AOT_CLASS || type == AOT_METHOD))
        return;
    bool is_final = parser->kind == AOT_MAP;
    int32_t number = (is_final ? aot_add_element(parser->cache, type, g_intern_string(word), name)
                               : find_parents_element(parser, type, g_intern_string(word), name));
    parser->current = (struct placed){address, number, type};
    if (number != AOT_NONE) {
        struct aot_element *element = aot_element(parser->cache, number);
        element->files |= 1 << parser->kind;
        element->address = is_final ? address : element->address;
        element->size = is_final && size <= INT32_MAX ? (int32_t)size : element->size;
        g_array_append_val(parser->placed, parser->current);
    }
    bool tells_of_calls = type == AOT_METHOD_COUNTERS || type == AOT_METHOD_DATA;
    parser->reads_hex =
        pointers[type].target && (is_final || tells_of_calls) && !(is_training && is_named);
    if (is_training && is_named && (is_final || tells_of_calls))
        take_owner(parser, text);
}

static bool read_word(const char *text, uint64_t *word)
{
    *word = 0;
    for (int i = 0; i < HEX_DIGITS; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return false;
        *word = *word << 4 | ((text[i] & 0xf) + (text[i] > '9' ? 9 : 0));
    }
    return true;
}

/* Up to four words, and after more spaces the same as characters. */
static void take_hex(struct map_parser *parser, uint64_t address, const char *text)
{
    enum aot_type type = parser->current.type;
    uint64_t index = (address - parser->current.address) / WORD, word;
    for (text += strspn(text, " "); read_word(text, &word); text += HEX_DIGITS + 1, index++) {
        /* The low bit of a symbol's address in a constant pool is a flag. */
        if (pointers[type].word == ANY_WORD || index == (uint64_t)pointers[type].word)
            add_pointer(parser, word & ~(uint64_t)1, pointers[type].target,
                        type == AOT_CLASS           ? AOT_EXTENDS
                        : type == AOT_CONSTANT_POOL ? AOT_USES
                                                    : AOT_OWNS);
        if (type == AOT_COMPILATION && index == LEVEL_WORD)
            set_level(parser, (uint32_t)word);
        if (text[HEX_DIGITS] != ' ')
            break;
    }
}

/* " - klass: 'java/lang/String' 0x…", " - private 'value' '[B' @20 0x… [B" or " -   0: 0x… " */
static void take_field(struct map_parser *parser, char *text)
{
    const char *value = strstr(text, " 0x");
    if (!value)
        return;
    uint64_t address = strtoull(value + 1, NULL, 16);
    if (aot_after(text, "klass:"))
        add_pointer(parser, address, AOT_CLASS, AOT_INSTANCE_OF);
    else if (aot_after(text, "injected 'klass'"))
        add_pointer(parser, address, AOT_CLASS, AOT_OWNS);
    else
        add_pointer(parser, address, AOT_OBJECT, AOT_HOLDS);
}

static void take_line(struct map_parser *parser, char *line)
{
    char *rest;
    if (line[0] == '0' && line[1] == 'x' && (rest = strchr(line, ':'))) {
        if (aot_after(rest, ": @@ ")) {
            parser->current = (struct placed){.element = AOT_NONE};
            parser->reads_hex = false;
            take_element(parser, strtoull(line, NULL, 16), rest + strlen(": @@ "));
        } else if (parser->reads_hex) {
            take_hex(parser, strtoull(line, NULL, 16), rest + 1);
        }
    } else if ((rest = aot_after(line, " -"))) {
        if (parser->current.type == AOT_OBJECT && parser->current.element != AOT_NONE)
            take_field(parser, rest + (*rest == ' '));
    } else if ((aot_after(line, "roots[") || aot_after(line, " root[")) &&
               (rest = strstr(line, " 0x"))) {
        struct pointer root = {strtoull(rest + 1, NULL, 16), .from = AOT_NONE,
                               .target = AOT_OBJECT};
        g_array_append_val(parser->pointers, root);
    } else if ((rest = aot_after(line, "- jvm_ident:"))) {
        parser->cache->jvms[parser->kind] = g_intern_string(g_strchug(rest));
    } else {
        aot_parse_warning(parser->cache, line, parser->kind);
    }
}

static gint by_address(gconstpointer first, gconstpointer second)
{
    const struct placed *a = first, *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

static int32_t target_of(const struct map_parser *parser, const struct pointer *pointer)
{
    if (pointer->name)
        return aot_named(parser->cache, pointer->target, pointer->name);
    const struct placed *found =
        parser->placed->len
            ? bsearch(&(struct placed){.address = pointer->address}, parser->placed->data,
                      parser->placed->len, sizeof *found, by_address)
            : NULL;
    return found && found->type == pointer->target ? found->element : AOT_NONE;
}

static void follow(struct map_parser *parser, const struct pointer *pointer)
{
    struct aot_cache *cache = parser->cache;
    int32_t from = pointer->from, to = target_of(parser, pointer);
    if (to == AOT_NONE)
        return;
    if (pointer->from_type == AOT_OTHER)
        aot_element(cache, to)->flags |= AOT_HEAP_ROOT;
    if (pointer->from_type == AOT_METHOD_COUNTERS || pointer->from_type == AOT_METHOD_DATA)
        aot_element(cache, to)->flags |= AOT_RUN;
    if (from == AOT_NONE)
        return;
    if (pointer->relation == AOT_OWNS) {
        aot_element(cache, from)->owner = to;
        aot_add_reference(cache, to, from, AOT_OWNS);
    } else {
        from = pointer->from_type == AOT_CONSTANT_POOL ? aot_element(cache, from)->owner : from;
        aot_add_reference(cache, from, to, pointer->relation);
    }
}

static void relate_by_name(struct map_parser *parser, int32_t number)
{
    struct aot_element *element = aot_element(parser->cache, number);
    if (element->type == AOT_METHOD) {
        relate_method(parser, number);
    } else if (element->name &&
               (element->type == AOT_CONSTANT_POOL || element->type == AOT_OTHER)) {
        /* A ConstMethod has its method's name, and a constant pool's cache its class's. */
        element->owner = aot_named(
            parser->cache, strchr(element->name, '(') ? AOT_METHOD : AOT_CLASS, element->name);
        aot_add_reference(parser->cache, element->owner, number, AOT_OWNS);
    }
}

bool aot_parse_map(struct aot_cache *cache, struct aot_lines *lines, enum aot_file_kind kind)
{
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(struct placed));
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct pointer));
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct map_parser parser = {cache, kind,   placed, pending, {.element = AOT_NONE},
                                false, scratch};
    bool has_end = false;
    for (char *line; (line = aot_lines_next(lines));) {
        has_end |= line[0] == '[' && aot_after(line, "[End of ");
        take_line(&parser, line);
    }
    for (guint i = 0; i < placed->len; i++)
        relate_by_name(&parser, g_array_index(placed, struct placed, i).element);
    g_array_sort(placed, by_address);
    for (guint i = 0; i < pending->len; i++)
        follow(&parser, &g_array_index(pending, struct pointer, i));
    return has_end;
}
