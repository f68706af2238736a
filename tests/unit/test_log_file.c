/* The log as a file: replaced, read while written, and left by a killed recorder. */
#include "store/database.h"
#include "tests/unit/sample_log.h"

#include <signal.h>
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
    struct rlimit before = limit_file_size(sizeof megabyte);
    sample_add(writer, 2, ELEMENTS_OF("uint8", megabyte));
    GError *error = NULL;
    bool committed = log_writer_commit(writer, &error);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(committed);
    assert_error(error, "log.db: ");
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
    bool committed = log_writer_commit(writer, NULL);
    log_writer_abandon(writer, "log.db: too large");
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
    /* So much is moved out of the WAL at once, which leaves room there and none in the log. */
    static uint8_t large[12 << 20];
    sample_add(writer, 2, ELEMENTS_OF("uint8", large));
    assert_true(log_writer_commit(writer, NULL));
    struct stat log;
    assert_int_equal(stat("log.db", &log), 0);
    struct rlimit before = limit_file_size(log.st_size);
    sample_add(writer, 3, ELEMENTS_OF("uint8", megabyte));
    bool finished = log_writer_finish(writer, ENDING_FINISHED, 0, NULL);
    struct log_totals totals = log_writer_totals(writer);
    log_writer_free(writer);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_true(finished && totals.out_of_room && !totals.still_read);
    assert_log("log.db", 4, ENDING_FINISHED);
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
    const char *const names[] = {"log.db-wal",        "log.db-shm",     "log.db-journal",
                                 "log.db.old",        "log.db.old-wal", "log.db.old-shm",
                                 "log.db.old-journal"};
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
        folder_test(sqlite_writes_through_a_link_to_the_folder_but_not_to_the_log),
        folder_test(names_that_sqlite_reserves_are_plain_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
