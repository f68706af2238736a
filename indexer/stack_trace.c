#include "indexer/stack_trace.h"

#include "indexer/site.h"

/* clang-format off */
#define FRAME_PATTERN                                                                              \
    "(?:(?<![A-Za-z])at\\s+|^\\s*)"                                                                \
    "(?:[^\\s(/]*/){0,2}?"                             /* a class loader and a module */           \
    "(?<class>[^\\s(/]+(?:/(?:0x)?[0-9a-f]+)?)"        /* a hidden class ends in its address */    \
    "\\.(?<method>[^.(/:]+?)"                          /* Kotlin's may hold spaces */              \
    " ?"                                               /* Maven's */                               \
    "\\((?:[^()/]*/)*"                                 /* jstack puts the module here */           \
    "(?:(?<file>[^():]+):(?<line>-?\\d+)|Native\\sMethod|Unknown\\sSource|[^():\\s]+\\.\\w+)\\)"
/* clang-format on */
#define OMISSION_PATTERN "\\.\\.\\.\\s+(\\d+)\\s+(?:more|common frames omitted)"
#define NESTING_PATTERN "(\\s*)(?:Caused by|(Suppressed)):"
/* What may stand between two frames of one stack: nothing, jstack's locks, or a gap. */
#define ASIDE_PATTERN "^\\s*$|(?:^|\\s)(?:- (?:locked|waiting|parking|eliminated) |\\.\\.\\. )"

/* The frames of one exception or thread. */
struct section {
    struct stack *stack;
    GArray *lines; /* of guint: where each frame is, or is left out */
    int indent;
};

struct parser {
    GRegex *frame, *omission, *nesting;
    const char *const *skipped_prefixes;
    GArray *lines;
    GArray *sections; /* the current one last, after those that enclose it */
};

static void section_clear(gpointer data)
{
    struct section *section = data;
    stack_free(section->stack);
    g_array_unref(section->lines);
}

/* 0 is the current one. */
static struct section *section_at(const struct parser *parser, guint outward)
{
    GArray *sections = parser->sections;
    return &g_array_index(sections, struct section, sections->len - 1 - outward);
}

static void open_section(struct parser *parser, int indent)
{
    struct section section = {stack_new(), g_array_new(FALSE, FALSE, sizeof(guint)), indent};
    g_array_append_val(parser->sections, section);
}

static void add_frame(struct parser *parser, const struct frame *frame, guint line)
{
    g_array_append_vals(section_at(parser, 0)->stack->frames, frame, 1);
    g_array_append_val(section_at(parser, 0)->lines, line);
}

static void mark_site(struct parser *parser)
{
    struct section *section = section_at(parser, 0);
    site_choose(section->stack, parser->skipped_prefixes, NULL);
    const struct frame *site = stack_site(section->stack);
    if (!site)
        return;
    struct stack_trace_line *line =
        &g_array_index(parser->lines, struct stack_trace_line,
                       g_array_index(section->lines, guint, section->stack->site));
    line->is_site = true;
    line->is_hidden = !line->frame.class_name;
    line->frame = *site;
}

static const char *fetch(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? g_intern_string(text) : NULL;
}

static bool parse_frame(struct parser *parser, guint at)
{
    struct stack_trace_line *line = &g_array_index(parser->lines, struct stack_trace_line, at);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(parser->frame, line->text, 0, &match))
        return false;
    const char *number = fetch(match, "line");
    line->frame =
        (struct frame){fetch(match, "class"), fetch(match, "method"), fetch(match, "file"),
                       number ? g_ascii_strtoll(number, NULL, 10) : LINE_UNKNOWN};
    add_frame(parser, &line->frame, at);
    return true;
}

/* The frames left out are the last of the enclosing exception's. */
static bool parse_omission(struct parser *parser, const char *text, guint at)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(parser->omission, text, 0, &match))
        return false;
    g_autofree char *number = g_match_info_fetch(match, 1);
    guint64 count = g_ascii_strtoull(number, NULL, 10);
    const struct stack *outer = parser->sections->len > 1 ? section_at(parser, 1)->stack : NULL;
    for (; outer && count > 0 && count <= outer->frames->len; count--)
        add_frame(parser, stack_frame(outer, (int)(outer->frames->len - count)), at);
    return true;
}

/* A cause is as far indented as what it caused; what is suppressed, one step further. */
static void parse_heading(struct parser *parser, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    bool nested = g_regex_match(parser->nesting, text, 0, &match);
    if (!nested && !section_at(parser, 0)->lines->len)
        return; /* a message goes on */
    mark_site(parser);
    int start = 0, end = -1;
    if (nested)
        g_match_info_fetch_pos(match, 1, &start, &end);
    int indent = end - start, outer_indent = indent - (g_match_info_get_match_count(match) > 2);
    while (parser->sections->len > nested &&
           (!nested || section_at(parser, 0)->indent > outer_indent))
        g_array_set_size(parser->sections, parser->sections->len - 1);
    open_section(parser, indent);
}

GArray *stack_trace_parse(char *const *lines, const char *const *skipped_prefixes)
{
    g_autoptr(GRegex) frame = g_regex_new(FRAME_PATTERN, 0, 0, NULL);
    g_autoptr(GRegex) omission = g_regex_new(OMISSION_PATTERN, 0, 0, NULL);
    g_autoptr(GRegex) nesting = g_regex_new(NESTING_PATTERN, 0, 0, NULL);
    g_autoptr(GRegex) aside = g_regex_new(ASIDE_PATTERN, 0, 0, NULL);
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(struct section));
    g_array_set_clear_func(sections, section_clear);
    struct parser parser = {frame,
                            omission,
                            nesting,
                            skipped_prefixes,
                            g_array_new(FALSE, FALSE, sizeof(struct stack_trace_line)),
                            sections};
    open_section(&parser, -1);
    for (guint at = 0; lines[at]; at++) {
        g_array_append_vals(parser.lines, &(struct stack_trace_line){.text = lines[at]}, 1);
        if (g_regex_match(nesting, lines[at], 0, NULL) ||
            !(parse_frame(&parser, at) || parse_omission(&parser, lines[at], at) ||
              g_regex_match(aside, lines[at], 0, NULL)))
            parse_heading(&parser, lines[at]);
    }
    mark_site(&parser);
    return parser.lines;
}
