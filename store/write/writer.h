/*
 * Writes a new log. Readers see what was added up to the last commit, also if the writer is killed.
 *
 * Only committing reports errors: after the first one nothing more is written, and the log stays as
 * it was at the last commit. One thread at a time may use a writer.
 */
#pragma once

#include "base/error.h"
#include "store/model/allocation.h"
#include "store/read/reader.h"

/* The values of arrays up to this size are always kept, and do not count towards the budget. */
enum { TINY_ARRAY_BYTES = 256 };

struct log_writer;

struct log_options {
    int64_t started_ns;
    bool keep_values; /* and not only summaries */
    int64_t budget;   /* bytes of values */
    enum keep keep;
    const char *const *skipped_prefixes;
    bool durable;  /* against a power cut, which a temporary log need not be */
    bool uncached; /* let the values leave memory once they are on disk */
    /* Told how many bytes are left to pack into the log as it is finished; last of all 0. Or NULL.
     */
    void (*shows_packing)(int64_t bytes, void *data);
    void *data;
};

struct log_totals {
    int64_t ops;
    int64_t value_bytes; /* that are kept */
    int64_t contents, nonfinite_contents;
    bool over_budget;
    bool still_read;  /* when it was finished, so that part of it stays in FILE-wal */
    bool out_of_room; /* with the same effect, and for FILE-spool too */
    bool put_back;    /* after it was deleted or moved */
    bool lost;        /* what has its name is not this log */
};

/* If a log with sources and no ops is there, the new one keeps its sources. */
struct log_writer *log_writer_create(const char *path, const struct log_options *options,
                                     GError **error);
bool log_writer_commit(struct log_writer *writer, GError **error);
/* Whether it is time to commit, for writing to stay fast. */
bool log_writer_is_full(const struct log_writer *writer);
/* After a commit: waits a moment for the disk, if that is due. True if it should be called again.
 */
bool log_writer_await_disk(struct log_writer *writer);
/* How much is only in FILE-wal, and whether a reader of an earlier state is the reason. */
int64_t log_writer_backlog(const struct log_writer *writer, bool *is_pinned);
/* False once the log, or a file that belongs to it, has been deleted, moved or replaced. */
bool log_writer_is_in_place(const struct log_writer *writer);

/* Commits, records how the run ended, and leaves the log as a single file under its name. */
bool log_writer_finish(struct log_writer *writer, enum ending ending, int exit_status,
                       GError **error);
/*
 * After an error: drops what was not committed and, if there is room for that, records why. It
 * fails only if it finds the log lost.
 */
bool log_writer_abandon(struct log_writer *writer, const char *reason, GError **error);
void log_writer_free(struct log_writer *writer);

/* These three take the ids that they are given, which count from 1. A stack may come again. */
void log_writer_add_process(struct log_writer *writer, const struct process *process);
void log_writer_add_thread(struct log_writer *writer, const struct thread *thread);
void log_writer_add_stack(struct log_writer *writer, const struct stack *stack);

void log_writer_add_setting(struct log_writer *writer, const struct setting *setting);
/* Losses of one kind and message add up. */
void log_writer_add_loss(struct log_writer *writer, const struct loss *loss);

/* The log's own copy of a layout, which lives as long as the writer. */
const struct layout *log_writer_layout(struct log_writer *writer, const struct layout *layout);
/* Likewise. The ids that they are given do not count. */
const struct scope *log_writer_scope(struct log_writer *writer, const struct scope *scope);
const struct test *log_writer_test(struct log_writer *writer, const struct test *test);
void log_writer_add_parameter(struct log_writer *writer, const struct parameter *parameter);
/* The id of the content, which is summarised and stored unless the log has it. */
int64_t log_writer_content(struct log_writer *writer, const struct elements *elements);

/* Whether an id that it gave will do for the same elements again. Their values may be gone. */
bool log_writer_reuse(struct log_writer *writer, int64_t content, int64_t bytes);
/* Counts an op's values as just used, so that the budget drops others first. Adding it does too. */
void log_writer_use_values(struct log_writer *writer, const struct op *op);
/* Has the budget keep the values up to an op that was added. It sees to failures and hangs itself.
 */
void log_writer_note_trouble(struct log_writer *writer, enum kept_reason reason, int64_t op);
/* False if that would change nothing. */
bool log_writer_awaits_trouble(const struct log_writer *writer, enum kept_reason reason);
/* Lists the arrays of an op that was added as omitted. */
void log_writer_omit_values(struct log_writer *writer, int64_t op);

/* The worst that an array's content holds, if it has one. */
enum finiteness log_writer_finiteness(struct log_writer *writer, const struct array *array);

/* Adds an op, which may still be running: store it `again` when there is more to say. */
void log_writer_add_op(struct log_writer *writer, const struct op *op, bool again);

/*
 * Gives an op that was added the scope and iteration of this one, and its test if it has one. False
 * if it has not been added.
 */
bool log_writer_set_scope(struct log_writer *writer, const struct op *op);

void log_writer_add_snapshot(struct log_writer *writer, const struct snapshot *snapshot);
bool log_writer_has_snapshot(struct log_writer *writer, int64_t op);

void log_writer_add_references(struct log_writer *writer, const struct references *references);
/* Returns its id. */
int64_t log_writer_add_allocation(struct log_writer *writer, const struct allocation *allocation);
void log_writer_free_allocation(struct log_writer *writer, int64_t id, int64_t at_ns);
void log_writer_add_memory_sample(struct log_writer *writer, const struct memory_sample *sample);
void log_writer_add_stale(struct log_writer *writer, const struct stale *stale);

/* It takes the id that it is given. */
void log_writer_add_function(struct log_writer *writer, const struct function *function);
/* A call may be added while it runs, and again when it has ended. */
void log_writer_add_call(struct log_writer *writer, const struct traced_call *call);

/* What has been committed, or NULL. log_reader_open() would drop this process's locks on it. */
struct log_reader *log_writer_read(const struct log_writer *writer);
/* For writing, in the writer's own thread. That must have just committed, and rest meanwhile. */
struct log_index *log_writer_open_index(const struct log_writer *writer);

struct log_totals log_writer_totals(const struct log_writer *writer);
