/* The log as a file: replaced, read while written, and left by a killed recorder. */
#include "store/database.h"
#include "store/read/read_ahead.h"
#include "store/sources/index.h"
#include "tests/unit/sample_log.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct log_writer *writer_with_ops(const char *path, int count)
{
    struct log_writer *writer = sample_writer(path, NULL);
    for (int id = 0; id < count; id++)
        sample_add(writer, id, ELEMENTS("int32", int32_t, id));
    assert_true(log_writer_commit(writer, NULL));
    return writer;
}

static int count_ops(struct log_reader *reader)
{
    int count = 0;
    log_reader_scan(reader, 0, INT64_MAX);
    for (struct op *op; (op = log_reader_next(reader)); op_free(op))
        count++;
    assert_true(log_reader_check(reader, NULL));
    return count;
}

static void assert_log(const char *path, int ops, enum ending ending)
{
    g_autoptr(LogReader) reader = sample_reader(path);
    assert_int_equal(count_ops(reader), ops);
    assert_int_equal(log_reader_run(reader)->ending, ending);
}

static void assert_not_created(const char *path, const char *reason)
{
    GError *error = NULL;
    assert_null(log_writer_create(path, &(struct log_options){0}, &error));
    assert_error(error, reason);
}

TEST(a_finished_log_is_one_private_file)
{
    sample_finish(writer_with_ops("log.db", 1));
    assert_log("log.db", 1, ENDING_FINISHED);
    struct stat status;
    assert_int_equal(stat("log.db", &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0600);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    assert_string_equal(g_dir_read_name(folder), "log.db");
    assert_null(g_dir_read_name(folder));
}

TEST(the_last_log_is_kept_as_old)
{
    for (int ops = 1; ops <= 3; ops++)
        sample_finish(writer_with_ops("log.db", ops));
    assert_log("log.db", 3, ENDING_FINISHED);
    assert_log("log.db.old", 2, ENDING_FINISHED);
}

TEST(a_killed_writers_commits_survive_and_move_with_the_log)
{
    pid_t child = fork();
    if (child == 0) {
        sample_add(writer_with_ops("log.db", 2), 2, ELEMENTS("int32", int32_t, 2));
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    sample_finish(writer_with_ops("log.db", 1));
    assert_log("log.db", 1, ENDING_FINISHED);
    assert_log("log.db.old", 2, ENDING_NONE);
}

TEST(a_reader_keeps_its_view_and_does_not_stop_the_writer)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    sample_add(writer, 2, ELEMENTS("int32", int32_t, 2));
    g_autoptr(LogReader) early = sample_reader("log.db");
    assert_true(log_writer_commit(writer, NULL));
    assert_log("log.db", 3, ENDING_NONE);
    sample_finish(writer);
    assert_int_equal(count_ops(early), 2);
    assert_log("log.db", 3, ENDING_FINISHED);
}

static const uint8_t megabyte[1 << 20];

/* Returns the limit as it was. */
static struct rlimit limit_file_size(rlim_t bytes)
{
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, before.rlim_max});
    return before;
}

TEST(a_failed_write_is_reported_and_leaves_the_last_commit)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    struct rlimit before = limit_file_size(sizeof megabyte / 2);
    sample_add(writer, 2, ELEMENTS_OF("uint8", megabyte));
    GError *error = NULL;
    bool committed = log_writer_commit(writer, &error);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(committed);
    assert_error(error, "log.db-spool: File too large");
    assert_false(log_writer_finish(writer, ENDING_FINISHED, 0, NULL));
    log_writer_free(writer);
    assert_log("log.db", 2, ENDING_NONE);
}

TEST(an_abandoned_log_says_why_although_it_cannot_grow)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    struct rlimit before = limit_file_size(2 * sizeof megabyte);
    sample_add(writer, 2, ELEMENTS_OF("uint8", megabyte));
    sample_add(writer, 3, ELEMENTS_OF("int8", megabyte));
    sample_add(writer, 4, ELEMENTS_OF("bool", megabyte));
    bool committed = log_writer_commit(writer, NULL);
    log_writer_abandon(writer, "log.db: too large", NULL);
    log_writer_free(writer);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(committed);
    assert_log("log.db", 2, ENDING_FAILED);
    g_autoptr(LogReader) reader = sample_reader("log.db");
    const GArray *losses = log_reader_run(reader)->losses;
    assert_int_equal(losses->len, 1);
    assert_string_equal(g_array_index(losses, struct loss, 0).message,
                        "later ops could not be written to log.db: too large");
}

TEST(a_log_with_no_room_to_become_one_file_is_still_whole)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    static uint8_t large[12 << 20];
    sample_add(writer, 2, ELEMENTS_OF("uint8", large));
    assert_true(log_writer_commit(writer, NULL));
    struct rlimit before = limit_file_size(sizeof large / 2);
    bool finished = log_writer_finish(writer, ENDING_FINISHED, 0, NULL);
    struct log_totals totals = log_writer_totals(writer);
    log_writer_free(writer);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_true(finished && totals.out_of_room && !totals.still_read);
    assert_log("log.db", 3, ENDING_FINISHED);
    g_autoptr(LogReader) reader = sample_reader("log.db");
    g_autoptr(Op) op = log_reader_op(reader, 2);
    g_autofree void *values = log_reader_values(reader, op->arrays[OUTPUTS], &(struct elements){0});
    assert_non_null(values);
}

TEST(a_log_being_written_is_not_replaced)
{
    struct log_writer *writer = writer_with_ops("log.db", 1);
    assert_not_created("log.db", "another oplog-bpf is recording into log.db");
    sample_finish(writer);
    assert_log("log.db", 1, ENDING_FINISHED);
}

TEST(only_regular_files_are_replaced)
{
    assert_int_equal(mkdir("folder", 0700) | mkfifo("pipe", 0600) | symlink("target", "link"), 0);
    assert_not_created("folder", "not a regular file");
    assert_not_created("pipe", "not a regular file");
    assert_not_created("link", "not a regular file");
    assert_not_created("absent/log.db", "cannot write the log absent/log.db: No such file");
}

static void assert_untouched(const char *victim)
{
    char *text = NULL;
    assert_true(g_file_get_contents(victim, &text, NULL, NULL));
    assert_text(text, "precious");
}

TEST(links_planted_around_a_log_are_not_written_through)
{
    const char *const names[] = {"log.db-wal",     "log.db-shm",      "log.db-journal",
                                 "log.db.old-wal", "log.db.old-shm",  "log.db.old-journal",
                                 "log.db-spool",   "log.db.old-spool"};
    int (*const planters[])(const char *, const char *) = {symlink, link};
    assert_true(g_file_set_contents("victim", "precious", -1, NULL));
    for (size_t way = 0; way < G_N_ELEMENTS(planters); way++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            assert_int_equal(planters[way]("victim", names[i]), 0);
        for (int ops = 1; ops <= 2; ops++)
            sample_finish(writer_with_ops("log.db", ops));
        assert_untouched("victim");
        assert_log("log.db", 2, ENDING_FINISHED);
        assert_log("log.db.old", 1, ENDING_FINISHED);
        assert_int_equal(unlink("log.db") | unlink("log.db.old"), 0);
    }
    sample_finish(writer_with_ops("log.db", 1));
    assert_int_equal(symlink("victim", "log.db-wal"), 0);
    assert_not_created("log.db", "log.db-wal is not a regular file");
    assert_untouched("victim");
}

TEST(an_old_name_that_is_no_log_is_not_replaced)
{
    sample_finish(writer_with_ops("log.db", 1));
    assert_true(g_file_set_contents("victim", "precious", -1, NULL));
    int (*const planters[])(const char *, const char *) = {symlink, link};
    for (size_t way = 0; way < G_N_ELEMENTS(planters); way++) {
        assert_int_equal(planters[way]("victim", "log.db.old"), 0);
        assert_not_created("log.db", "log.db.old, which exists and is not a log");
        assert_untouched("log.db.old");
        assert_log("log.db", 1, ENDING_FINISHED);
        assert_int_equal(unlink("log.db.old"), 0);
    }
    struct log_writer *writer = writer_with_ops("log.db.old", 2);
    assert_not_created("log.db", "log.db.old, which is being recorded");
    sample_finish(writer);
}

TEST(a_lock_that_a_reader_takes_does_not_keep_a_writer_out)
{
    sample_finish(writer_with_ops("log.db", 1));
    int fd = open("log.db", O_RDONLY);
    assert_int_equal(flock(fd, LOCK_SH), 0);
    g_autoptr(LogIndex) index = log_index_open("log.db", INDEX_WRITE, NULL);
    assert_non_null(index);
    GError *error = NULL;
    assert_null(log_index_open("log.db", INDEX_WRITE, &error));
    assert_error(error, "is being recorded or indexed");
    close(fd);
}

/* Locks differ between processes. The child writes 2 ops, and when told 600 more, and finishes. */
static pid_t start_writer(const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        struct log_writer *writer = writer_with_ops(path, 2);
        /* So much moves the ops out of the WAL, into pages that later ones will change. */
        for (int32_t i = 0; i < 24000; i++)
            sample_vector(writer, ELEMENTS_OF("int32", ((int32_t[64]){i})));
        assert_true(log_writer_commit(writer, NULL));
        raise(SIGSTOP);
        for (int id = 2; id < 602; id++)
            sample_add(writer, id, ELEMENTS("int32", int32_t, id));
        sample_finish(writer);
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
    return child;
}

static void finish_writer(pid_t child)
{
    int status;
    kill(child, SIGCONT);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

TEST(a_reader_keeps_its_view_whatever_else_its_process_opens)
{
    pid_t child = start_writer("log.db");
    g_autoptr(LogReader) early = sample_reader("log.db");
    assert_true(log_set_is_at("."));
    log_reader_free(sample_reader("log.db"));
    close(open("log.db", O_RDONLY));
    finish_writer(child);

    assert_null(log_reader_open_again(early));
    g_autoptr(ReadAhead) ops = read_ahead_new(early, 0, INT64_MAX);
    int32_t count = 0;
    for (const struct op *op; (op = read_ahead_next(ops)); count++) {
        struct elements elements;
        g_autofree int32_t *value = log_reader_values(early, &op->arrays[OUTPUTS][0], &elements);
        assert_non_null(value);
        assert_int_equal(*value, count);
    }
    assert_int_equal(count, 2);
    assert_log("log.db", 602, ENDING_FINISHED);
}

TEST(a_second_reader_is_never_of_the_log_that_replaced_the_first)
{
    sample_finish(writer_with_ops("log.db", 1));
    g_autoptr(LogReader) first = sample_reader("log.db");
    g_autoptr(LogReader) second = log_reader_open_again(first);
    assert_int_equal(count_ops(second), 1);
    sample_finish(writer_with_ops("log.db", 2));
    assert_null(log_reader_open_again(first));
}

static void finish_started_at(const char *path, int64_t ns)
{
    struct log_writer *writer = sample_writer(
        path, &(struct log_options){.started_ns = ns, .keep_values = true, .budget = INT64_MAX});
    sample_add(writer, 0, ELEMENTS("int64", int64_t, ns));
    sample_finish(writer);
}

TEST(a_log_replaced_in_a_folder_that_is_being_read_is_not_called_damaged)
{
    finish_started_at("a.db", 1);
    finish_started_at("b.db", 2);
    g_autoptr(LogReader) reader = sample_reader(".");
    finish_started_at("a.db", 3);
    g_autoptr(Op) op = log_reader_op(reader, 0);
    assert_null(log_reader_values(reader, &op->arrays[OUTPUTS][0], &(struct elements){0}));
    GError *error = NULL;
    assert_false(log_reader_check(reader, &error));
    assert_error(error, "a.db has just been replaced by a new recording");
}

static int count_files(const char *path)
{
    int count = 0;
    for (g_autoptr(GDir) folder = g_dir_open(path, 0, NULL); g_dir_read_name(folder);)
        count++;
    return count;
}

TEST(a_log_is_put_back_whichever_of_its_files_are_deleted)
{
    const char *const names[] = {"log.db", "log.db-wal", "log.db-shm", "log.db-spool"};
    for (unsigned deleted = 1; deleted < 1U << G_N_ELEMENTS(names); deleted++) {
        struct log_writer *writer = writer_with_ops("log.db", 2);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            assert_true(!(deleted >> i & 1) || unlink(names[i]) == 0);
        sample_add(writer, 2, ELEMENTS_OF("uint8", megabyte));
        sample_finish(writer);
        assert_log("log.db", 3, ENDING_FINISHED);
        assert_int_equal(count_files("."), 1);
        assert_text(sample_sql("log.db", "PRAGMA integrity_check; PRAGMA journal_mode"),
                    "ok\ndelete");
        assert_int_equal(unlink("log.db"), 0);
    }
}

TEST(a_recording_that_took_a_deleted_logs_name_is_left_alone)
{
    struct log_writer *first = writer_with_ops("log.db", 2);
    assert_int_equal(unlink("log.db"), 0);
    struct log_writer *second = writer_with_ops("log.db", 5);
    assert_null(log_writer_read(first));
    GError *error = NULL;
    assert_false(log_writer_finish(first, ENDING_FINISHED, 0, &error));
    assert_true(log_writer_totals(first).lost);
    log_writer_free(first);
    assert_log(strrchr(error->message, '/') + 1, 2, ENDING_FINISHED);
    assert_error(error, "another file took the place of log.db");
    assert_true(log_writer_is_in_place(second));
    sample_finish(second);
    assert_log("log.db", 5, ENDING_FINISHED);
}

TEST(a_log_that_is_written_over_is_lost_and_the_file_left_alone)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    FILE *file = fopen("log.db", "w");
    assert_true(fputs("precious", file) >= 0 && fclose(file) == 0);
    GError *error = NULL;
    assert_false(log_writer_finish(writer, ENDING_FINISHED, 0, &error));
    assert_error(error, "the log is lost");
    log_writer_free(writer);
    assert_untouched("log.db");
    assert_int_equal(count_files("."), 1);
}

TEST(a_deleted_log_with_no_room_to_be_put_back_is_said_to_be_lost)
{
    struct log_writer *writer = writer_with_ops("log.db", 2);
    static uint8_t large[12 << 20];
    sample_add(writer, 2, ELEMENTS_OF("uint8", large));
    assert_true(log_writer_commit(writer, NULL));
    assert_int_equal(unlink("log.db"), 0);
    struct rlimit before = limit_file_size(sizeof megabyte);
    GError *error = NULL;
    bool finished = log_writer_finish(writer, ENDING_FINISHED, 0, &error);
    log_writer_free(writer);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(finished);
    assert_error(error, "log.db was deleted or replaced during the recording, and the log is lost");
    assert_int_equal(count_files("."), 0);
}

/* As it would be if it were swapped for one between the checks and the opening. */
TEST(sqlite_writes_through_a_link_to_the_folder_but_not_to_the_log)
{
    assert_int_equal(symlink(".", "here") | symlink("log.db", "link"), 0);
    sample_finish(writer_with_ops("here/log.db", 1));
    assert_log("link", 1, ENDING_FINISHED);
    struct database database = {0};
    database_open(&database, "link", SQLITE_OPEN_READWRITE);
    assert_false(database_check(&database, NULL));
    database_close(&database);
}

TEST(names_that_sqlite_reserves_are_plain_files)
{
    const char *const names[] = {":memory:", "file:log?mode=memory"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        sample_finish(writer_with_ops(names[i], 1));
        assert_log(names[i], 1, ENDING_FINISHED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_finished_log_is_one_private_file),
        folder_test(the_last_log_is_kept_as_old),
        folder_test(a_killed_writers_commits_survive_and_move_with_the_log),
        folder_test(a_reader_keeps_its_view_and_does_not_stop_the_writer),
        folder_test(a_failed_write_is_reported_and_leaves_the_last_commit),
        folder_test(an_abandoned_log_says_why_although_it_cannot_grow),
        folder_test(a_log_with_no_room_to_become_one_file_is_still_whole),
        folder_test(a_log_being_written_is_not_replaced),
        folder_test(only_regular_files_are_replaced),
        folder_test(links_planted_around_a_log_are_not_written_through),
        folder_test(an_old_name_that_is_no_log_is_not_replaced),
        folder_test(a_lock_that_a_reader_takes_does_not_keep_a_writer_out),
        folder_test(a_reader_keeps_its_view_whatever_else_its_process_opens),
        folder_test(a_second_reader_is_never_of_the_log_that_replaced_the_first),
        folder_test(a_log_replaced_in_a_folder_that_is_being_read_is_not_called_damaged),
        folder_test(a_log_is_put_back_whichever_of_its_files_are_deleted),
        folder_test(a_recording_that_took_a_deleted_logs_name_is_left_alone),
        folder_test(a_log_that_is_written_over_is_lost_and_the_file_left_alone),
        folder_test(a_deleted_log_with_no_room_to_be_put_back_is_said_to_be_lost),
        folder_test(sqlite_writes_through_a_link_to_the_folder_but_not_to_the_log),
        folder_test(names_that_sqlite_reserves_are_plain_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
