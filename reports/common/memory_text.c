#include "reports/common/memory_text.h"

#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

const char *memory_fate_name(enum fate fate)
{
    static const char *const names[] = {[FATE_FREED] = "freed",
                                        [FATE_WAITING] = "waiting",
                                        [FATE_HELD] = "held",
                                        [FATE_LEAKED] = "leak"};
    return names[fate];
}

static void append_line(GString *out, const struct stack *stack)
{
    g_autofree char *line = stack_headline(stack) ? frame_text(stack_headline(stack)) : NULL;
    g_string_append_printf(out, " at %s", line ?: "a line that is not known");
}

static const struct stack *stack_numbered(struct log_reader *reader, int64_t id)
{
    return id ? log_reader_stack(reader, id) : NULL;
}

static void word_references(GString *out, const struct op *op, const struct references *left)
{
    g_autofree char *count = text_count(left->added, "reference");
    g_string_printf(out, "%s leaves %s to the buffer of its %s %u", op->name, count,
                    side_noun(left->side), left->position);
    g_autofree char *size =
        left->position < op->counts[left->side]
            ? units_format_size((int64_t)op->arrays[left->side][left->position].buffer_bytes)
            : NULL;
    g_string_append_printf(out,
                           " (%s), so a collection never frees that; this is a fault of ND4J's, so "
                           "close() the array or use the same one again, or try another release",
                           size ?: "of unknown size");
}

static void word_survivors(GString *out, struct log_reader *reader,
                           const struct survivors *survivors)
{
    static const struct {
        const char *noun, *remedy;
    } kinds[ALLOCATION_KINDS] = {
        [ALLOCATION_ARRAY] =
            {"array", "something keeps them, or views of them; dup() the part that you need"},
        [ALLOCATION_WORKSPACE] =
            {"workspace block",
             "each thread keeps its own, so use fewer threads, or call "
             "destroyAllWorkspacesForCurrentThread() when one has done its work"},
        [ALLOCATION_JAVACPP] = {"JavaCPP buffer",
                                "something keeps their pointers, or arrays over them"},
        [ALLOCATION_CACHE] =
            {"cached list",
             "libnd4j keeps the offsets of the rows of each shape that it meets, so pad "
             "your arrays to a few shapes"},
    };
    g_autofree char *count = text_count(survivors->count, kinds[survivors->kind].noun);
    g_autofree char *size = units_format_size(survivors->bytes);
    g_string_printf(out, "%s in %s that were allocated", size, count);
    append_line(out, stack_numbered(reader, survivors->stack));
    g_string_append_printf(out, " %s, and they grow with the run; %s",
                           survivors->kind == ALLOCATION_CACHE ? "are never freed"
                                                               : "have survived a collection",
                           kinds[survivors->kind].remedy);
}

static void append_stale(GString *out, const struct stale *stale)
{
    g_string_append_printf(out, "%s %u is %s was made", side_noun(stale->side), stale->position,
                           stale->is_copy ? "Java's copy of a stale array: that" : "stale: it");
    append_line(out, stale->made);
    g_string_append(out, stale->is_reused ? ", and its memory was handed out again"
                                          : ", and its memory was freed");
    if (stale->ended || stale->is_reused)
        append_line(out, stale->ended);
    else
        g_string_append(out, " after a garbage collection");
}

char *memory_stale_note(struct log_reader *reader, const struct op *op)
{
    g_autoptr(GArray) all = log_reader_next_stale(reader, op->id);
    if (!all || g_array_index(all, struct stale, 0).op != op->id)
        return NULL;
    GString *out = g_string_new("; ");
    append_stale(out, &g_array_index(all, struct stale, 0));
    return g_string_free(out, FALSE);
}

static void word_stale(GString *out, struct log_reader *reader, const struct op *op,
                       const struct staleness *found)
{
    append_stale(out, &(struct stale){op->id, found->side, found->position, found->is_reused,
                                      stack_numbered(reader, found->made),
                                      stack_numbered(reader, found->ended), found->is_copy});
    append_line(g_string_append(out, ", before its use"), op->stack);
    g_string_append(out, found->is_reused
                             ? "; detach() an array that is to outlive its workspace's cycle"
                             : "; keep its owner open for as long as it is used, or dup() it");
}

static void word_conflict(GString *out, struct log_reader *reader, const struct op *op,
                          const struct conflict *conflict)
{
    g_autoptr(Op) other = log_reader_op(reader, conflict->other_op);
    g_string_printf(out, "%s writes its output %u on thread %s", op->name, conflict->written,
                    op->thread->name);
    append_line(out, op->stack);
    if (!other)
        return;
    g_string_append_printf(
        out, " while op %" PRId64 ", %s, %s the same elements as its %s %u on thread %s", other->id,
        other->name, conflict->side == INPUTS ? "reads" : "writes", side_noun(conflict->side),
        conflict->position, other->thread->name);
    append_line(out, other->stack);
    g_string_append(out, "; hold one lock around both, or give each thread its own copy");
}

char *memory_message(struct log_reader *reader, const struct op *op, const struct warning *warning)
{
    GString *out = g_string_new(NULL);
    if (warning->trouble == TROUBLE_SURVIVORS)
        word_survivors(out, reader, &warning->survivors);
    else if (op && warning->trouble == TROUBLE_REFERENCES)
        word_references(out, op, &warning->references);
    else if (op && warning->trouble == TROUBLE_STALE)
        word_stale(out, reader, op, &warning->staleness);
    else if (op && warning->trouble == TROUBLE_CONFLICT)
        word_conflict(out, reader, op, &warning->conflict);
    return g_string_free(out, !out->len);
}
