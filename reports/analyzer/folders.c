#include "reports/analyzer/folders.h"

#include "base/scratch.h"
#include "reports/analyzer/import.h"

/* The agent prints nine decimal places. The rest is for the error of reading those into doubles. */
#define AGENT_RESOLUTION 1.000001e-9

struct side_import {
    const char *folder;
    char *log;
    bool with_details;
    struct import import;
    GError *failure;
};

static gpointer import_side(gpointer data)
{
    struct side_import *side = data;
    import_clear(&side->import);
    import_folder(&side->import, side->folder, side->log, side->with_details, &side->failure);
    return NULL;
}

static bool import_both(struct side_import sides[RUNS], GError **error)
{
    GThread *other = g_thread_new("oplog-import", import_side, &sides[B]);
    import_side(&sides[A]);
    g_thread_join(other);
    const GError *failure = sides[A].failure ?: sides[B].failure;
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

static void override_lines(const struct loaded_run *logged, GHashTable *totals,
                           const GPtrArray *lines)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, totals);
    for (struct op_total *total; g_hash_table_iter_next(&each, (gpointer *)&total, NULL);) {
        const struct stack *stack = total->stack;
        if (!g_hash_table_add(seen, (gpointer)stack))
            continue;
        g_autofree char *frame = frame_text(stack_site(stack));
        if (!g_str_equal(frame, lines->pdata[stack->id]))
            log_reader_override_source(logged->reader, stack_site(stack), lines->pdata[stack->id]);
    }
}

static struct comparison *compare(struct side_import sides[RUNS],
                                  const struct comparison_options *options, GError **error)
{
    if (!import_both(sides, error))
        return NULL;
    /* What only one side knows would seem to be a difference. */
    bool plain = sides[A].import.lacks_details || sides[B].import.lacks_details;
    bool mixed = plain && (sides[A].import.has_details || sides[B].import.has_details);
    sides[A].with_details = sides[B].with_details = false;
    if (mixed && !import_both(sides, error))
        return NULL;

    struct comparison_options of_text = *options;
    of_text.tolerance.resolution = plain ? AGENT_RESOLUTION : 0;
    struct comparison *comparison =
        comparison_new((char *[]){sides[A].log, sides[B].log}, &of_text, error);
    if (!comparison)
        return NULL;
    for (int run = A; run < RUNS; run++)
        override_lines(comparison->runs[run], comparison->overview->totals[run],
                       sides[run].import.lines);
    if (plain)
        comparison->caveat =
            mixed ? "one folder is the agent's and one oplog's, and the two do not list the same "
                    "ops and inputs; a difference may be theirs"
                  : "the agent keeps no arguments, and an in-place op's inputs only as they were "
                    "after it; the kind of a difference may be another";
    return comparison;
}

struct comparison *folders_compare(char *const folders[RUNS],
                                   const struct comparison_options *options, GError **error)
{
    g_auto(Scratch) scratch = {0};
    if (!scratch_open(&scratch, error))
        return NULL;
    struct side_import sides[RUNS];
    for (int run = A; run < RUNS; run++)
        sides[run] = (struct side_import){.folder = folders[run],
                                          .log = g_strdup_printf("%s/%d.db", scratch.path, run),
                                          .with_details = true};
    struct comparison *comparison = compare(sides, options, error);
    for (int run = A; run < RUNS; run++) {
        import_clear(&sides[run].import);
        g_clear_error(&sides[run].failure);
        g_free(sides[run].log);
    }
    return comparison;
}
