#include "user/crashes/running.h"

enum {
    NATIVE_STACK_BYTES = 128 << 10,
    /* A frame may hold words that an earlier task left, but a register seldom does. */
    REGISTER_WEIGHT = 4,
};

struct running running_of(const struct op *op, uint64_t entry_sp)
{
    struct running running = {op->id, op->start_ns, op->thread->tid, op->thread->process,
                              .own = {{entry_sp - NATIVE_STACK_BYTES, entry_sp}}};
    for (unsigned i = 0; i < MIN(op->counts[INPUTS], KNOWN_RANGES - 1); i++)
        running.own[i + 1] = view_range(&op->arrays[INPUTS][i]);
    return running;
}

static bool owns(const struct running *running, uint64_t address)
{
    for (size_t i = 0; i < KNOWN_RANGES; i++)
        if (address >= running->own[i].low && address < running->own[i].high)
            return true;
    return false;
}

static int count_pointers(const struct running *running, const struct thread_copy *worker,
                          uint64_t end)
{
    int count = 0;
    for (size_t i = 0; i < REGISTERS_COPIED; i++)
        count += owns(running, worker->registers[i]) * REGISTER_WEIGHT;
    uint64_t word, start = worker->registers[REGISTER_SP] & ~7ULL;
    for (uint64_t offset = 0; offset < sizeof worker->stack && start + offset < end;
         offset += sizeof word)
        count += thread_copy_word(worker, start + offset, &word) && owns(running, word);
    return count;
}

const struct running *running_served(const GArray *all, const struct process *process,
                                     const struct thread_copy *worker, struct unwound unwound)
{
    const struct running *best = NULL;
    int most = -1, second = -1;
    for (guint i = 0; i < all->len; i++) {
        const struct running *running = &g_array_index(all, struct running, i);
        if (running->process != process)
            continue;
        int count = count_pointers(running, worker, unwound.end);
        second = MAX(second, MIN(count, most));
        best = count > most ? running : best;
        most = MAX(most, count);
    }
    return most > 2 * second ? best : NULL;
}
