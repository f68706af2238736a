#include "user/jvm/perf_map.h"

#include <string.h>

enum { MAX_LINE_BYTES = 4096, MAX_MAP_BYTES = 128 << 20, MAX_RANGES = 1 << 20 };

struct range {
    uint64_t start, end;
    const char *name;
};

struct perf_map {
    GArray *ranges; /* by start; of two at one start, the later line is the later */
    GStringChunk *names;
    bool is_cut;
};

static int by_start(gconstpointer first, gconstpointer second)
{
    const struct range *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* Keeps the start of a long line. getline() would take as much memory as the file asks for. */
static bool read_line(FILE *file, char line[MAX_LINE_BYTES], size_t *left)
{
    size_t size = 0;
    int byte = EOF;
    while (*left && (byte = getc_unlocked(file)) != EOF) {
        --*left;
        if (byte == '\n')
            break;
        if (size < MAX_LINE_BYTES - 1)
            line[size++] = (char)byte;
    }
    line[size] = '\0';
    return byte == '\n' || (byte == EOF && size);
}

struct perf_map *perf_map_read(FILE *file)
{
    struct perf_map map = {.ranges = g_array_new(FALSE, FALSE, sizeof(struct range)),
                           .names = g_string_chunk_new(MAX_LINE_BYTES)};
    char line[MAX_LINE_BYTES];
    for (size_t left = MAX_MAP_BYTES;
         map.ranges->len < MAX_RANGES && read_line(file, line, &left);) {
        char *rest;
        struct range range = {.start = strtoull(line, &rest, 16)};
        range.end = range.start + strtoull(rest, &rest, 16);
        if (range.end <= range.start || *rest != ' ')
            continue;
        range.name = g_string_chunk_insert(map.names, g_strstrip(rest));
        g_array_append_val(map.ranges, range);
    }
    map.is_cut = getc(file) != EOF;
    g_array_sort(map.ranges, by_start);
    return g_memdup2(&map, sizeof map);
}

bool perf_map_is_cut(const struct perf_map *map)
{
    return map->is_cut;
}

void perf_map_free(struct perf_map *map)
{
    g_array_unref(map->ranges);
    g_string_chunk_free(map->names);
    g_free(map);
}

/*
 * HotSpot writes "void pkg.Class.method(int)", OpenJ9 "pkg/Class.method(I)V_warm", and
 * perf-map-agent "Lpkg/Class;::method".
 */
static bool read_method(const char *text, struct frame *frame)
{
    g_autofree char *line = g_utf8_make_valid(text, -1);
    char *name = line, *agents = strstr(line, ";::");
    if (agents && line[0] == 'L') {
        name++;
        *agents = '.';
        memmove(agents + 1, agents + strlen(";::"), strlen(agents + strlen(";::")) + 1);
    } else if (!strchr(line, '(')) {
        return false;
    }
    name[strcspn(name, "(")] = '\0';
    name = strrchr(name, ' ') ? strrchr(name, ' ') + 1 : name;
    char *dot = strrchr(name, '.');
    if (!dot || strstr(name, "$$Lambda") || strstr(name, "LambdaForm$") || strstr(name, "$Holder."))
        return false;
    *dot = '\0';
    *frame = (struct frame){g_intern_string(g_strdelimit(name, "/", '.')), g_intern_string(dot + 1),
                            NULL, LINE_UNKNOWN};
    return true;
}

enum code_kind perf_map_find(const struct perf_map *map, uint64_t return_address,
                             struct frame *frame)
{
    /* A call can be the last instruction of its code. */
    uint64_t address = return_address - 1;
    const struct range *ranges = (const struct range *)map->ranges->data;
    guint after = 0;
    for (guint high = map->ranges->len; after < high;) {
        guint middle = after + (high - after) / 2;
        if (ranges[middle].start <= address)
            after = middle + 1;
        else
            high = middle;
    }
    if (after == 0)
        return CODE_OTHER;
    const struct range *range = &ranges[after - 1];
    if (address >= range->end)
        return after < map->ranges->len ? CODE_UNKNOWN : CODE_OTHER;
    if (strcmp(range->name, "Interpreter") == 0)
        return CODE_INTERPRETER;
    return read_method(range->name, frame) ? CODE_JAVA : CODE_OTHER;
}
