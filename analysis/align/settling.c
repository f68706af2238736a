#include "analysis/align/settling.h"

#include "analysis/align/moves.h"
#include "analysis/align/similarity.h"

/* This share of a window is only there to be looked ahead into. */
enum { LOOKAHEAD_SHARE = 4 };
/* This many pairs in a row that come from the same code show that two threads are in step. */
enum { IN_STEP = 3 };
#define SAME_WORK 1e-2

struct settling {
    int64_t horizon[RUNS];    /* the last id that is not in the lookahead */
    bool gives_up[RUNS];      /* no partner is to be expected for that run's ops */
    const struct step *steps; /* of one stream */
    guint count;
    bool *is_settled;
};

static int64_t horizon_of(const struct loaded_run *run)
{
    const GPtrArray *ops = run->pending;
    return run->part_has_ended
               ? INT64_MAX
               : ((const struct op *)ops->pdata[ops->len - 1 - ops->len / LOOKAHEAD_SHARE])->id;
}

static int64_t ops_to_come(const struct loaded_run *run)
{
    return run->pending->len ? run->last_id - ((const struct op *)run->pending->pdata[0])->id : 0;
}

static bool is_own_pair(const struct step *step)
{
    return step_is_pair(step) && !moves_is_echo(step);
}

static bool is_before_horizon(const struct settling *settling, const struct step *step)
{
    for (int run = A; run < RUNS && !moves_is_echo(step); run++)
        if (step->ops[run] && step->ops[run]->id > settling->horizon[run])
            return false;
    return true;
}

/* Threads are paired with whichever fits best, though their true partners may be yet to come. */
static bool does_same_work(const struct settling *settling)
{
    guint pairs = 0, agreeing = 0;
    for (const struct step *step = settling->steps; step < settling->steps + settling->count;
         step++) {
        if (!step_is_pair(step) || !loaded(step->ops[A])->is_telling)
            continue;
        pairs++;
        agreeing += similarity_of_ops(step->ops[A], step->ops[B]) <= SAME_WORK;
    }
    return 2 * agreeing >= pairs;
}

/* Returns whether any pair is settled. */
static bool settle_stream(const struct settling *settling, bool is_established)
{
    guint in_step = 0, sure = 0, paired = 0, end = 0;
    for (; end < settling->count && is_before_horizon(settling, &settling->steps[end]); end++) {
        const struct step *step = &settling->steps[end];
        if (!is_own_pair(step))
            continue;
        in_step = step->moved || loaded(step->ops[A])->path == loaded(step->ops[B])->path
                      ? in_step + 1
                      : 0;
        sure = in_step >= IN_STEP ? end + 1 : sure;
        paired = end + 1;
    }
    guint settled = !is_established                                  ? 0
                    : settling->gives_up[A] || settling->gives_up[B] ? paired
                                                                     : sure;
    for (guint i = 0; i < end && (is_established || !paired); i++)
        settling->is_settled[i] =
            i < settled || settling->gives_up[settling->steps[i].ops[A] ? A : B];
    return settled;
}

bool *settling_find(struct loaded_run *const runs[RUNS], const struct streams *streams,
                    bool is_full, GHashTable *partners)
{
    bool *is_settled = g_new0(bool, streams->steps->len + 1);
    if (runs[A]->part_has_ended && runs[B]->part_has_ended)
        return memset(is_settled, true, streams->steps->len);
    struct settling settling = {.horizon = {horizon_of(runs[A]), horizon_of(runs[B])}};
    bool is_alone = streams->pairs->len == 1;
    int longer = ops_to_come(runs[A]) >= ops_to_come(runs[B]) ? A : B;
    for (int run = A; run < RUNS; run++)
        settling.gives_up[run] =
            runs[!run]->part_has_ended ||
            (is_full && is_alone && run == longer && !runs[run]->part_has_ended);
    for (guint i = 0; i < streams->pairs->len; i++) {
        const struct stream_pair *pair = &g_array_index(streams->pairs, struct stream_pair, i);
        settling.steps = &g_array_index(streams->steps, struct step, pair->first_step);
        settling.count = pair->steps;
        settling.is_settled = is_settled + pair->first_step;
        const struct thread *a = span_thread(&pair->span, A), *b = span_thread(&pair->span, B);
        bool are_whole = a && b && !streams->are_tasks;
        if (settle_stream(&settling, is_alone ||
                                         (are_whole && g_hash_table_lookup(partners, a) == b) ||
                                         does_same_work(&settling)) &&
            are_whole)
            g_hash_table_insert(partners, (gpointer)a, (gpointer)b);
    }
    return is_settled;
}
