/* Which values a budget keeps, and the spool in which they wait. */
#include "tests/unit/sample_log.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, BUDGET = 8 * MEBIBYTE, OPS = 400, FAILED_OP = 250 };

static const char path[] = "log.db";

static struct log_writer *writer_with(int64_t budget, enum keep keep)
{
    return sample_writer(
        path, &(struct log_options){.keep_values = true, .budget = budget, .keep = keep});
}

/* One seed gives one array: mostly of a few pages, and now and then of more than a block. */
static struct elements elements_of(guint32 seed)
{
    static guint32 data[2 * MEBIBYTE / sizeof(guint32)];
    size_t count = seed % 50 == 7 ? 300000 + seed : 100 + seed * 7919 % 40000;
    for (size_t i = 0; i < count; i++)
        data[i] = seed + i;
    return (struct elements){dtype_named("uint32"), count, (uint8_t *)data, count * sizeof *data};
}

/* Each reads an array that comes again every 100 ops, and writes a new one. */
static void add_ops(struct log_writer *writer, int first, int end)
{
    for (int id = first; id < end; id++) {
        g_autoptr(Op) op = sample_op(id, "add");
        op->status = id == FAILED_OP ? OP_FAILED : OP_OK;
        op_add_array(op, INPUTS, (struct array[]){sample_vector(writer, elements_of(id % 100))});
        op_add_array(op, OUTPUTS, (struct array[]){sample_vector(writer, elements_of(100 + id))});
        log_writer_add_op(writer, op, false);
        assert_true(!log_writer_is_full(writer) || log_writer_commit(writer, NULL));
    }
    assert_true(log_writer_commit(writer, NULL));
}

static bool has_values(struct log_reader *reader, int64_t id)
{
    g_autoptr(Op) op = log_reader_op(reader, id);
    bool has_all = true;
    for (enum side side = INPUTS; side < SIDES; side++) {
        struct elements got, wanted = elements_of(side == INPUTS ? id % 100 : 100 + id);
        g_autofree void *values = log_reader_values(reader, op->arrays[side], &got);
        if (values)
            assert_memory_equal(values, wanted.data, wanted.bytes);
        has_all &= values != NULL;
    }
    assert_true(log_reader_check(reader, NULL));
    return has_all;
}

/* Their reasons. Each must have several ops, and those all their values. */
static char *check_kept(struct log_reader *reader)
{
    GString *reasons = g_string_new(NULL);
    const GArray *all = log_reader_run(reader)->kept;
    for (guint i = 0; i < all->len; i++) {
        const struct kept_ops *kept = &g_array_index(all, struct kept_ops, i);
        assert_true(kept->last_op - kept->first_op >= 2);
        for (int64_t id = kept->first_op; id <= kept->last_op; id++)
            assert_true(has_values(reader, id));
        g_string_append_printf(reasons, "%s ", kept_reason_name(kept->reason));
    }
    return g_string_free(reasons, FALSE);
}

static int64_t size_of(const char *file)
{
    struct stat status = {0};
    stat(file, &status);
    return status.st_size;
}

TEST(each_way_of_keeping_stays_within_the_budget_and_says_what_it_kept)
{
    const char *const reasons[KEEPS] = {
        [KEEP_BOTH] = "start failure end ", [KEEP_FIRST] = "start ", [KEEP_LAST] = "failure end "};
    for (enum keep keep = 0; keep < KEEPS; keep++) {
        struct log_writer *writer = writer_with(BUDGET, keep);
        add_ops(writer, 0, OPS);
        assert_in_range(log_writer_totals(writer).value_bytes, BUDGET / 2, BUDGET);
        sample_finish(writer);
        g_autoptr(LogReader) reader = sample_reader(path);
        assert_text(check_kept(reader), reasons[keep]);
        assert_int_equal(has_values(reader, 0), keep != KEEP_LAST);
        assert_int_equal(has_values(reader, FAILED_OP), keep != KEEP_FIRST);
        assert_int_equal(has_values(reader, OPS - 1), keep != KEEP_FIRST);
        assert_false(has_values(reader, FAILED_OP / 2));
        assert_in_range(size_of(path), BUDGET / 2, BUDGET + 4 * MEBIBYTE);
        assert_int_not_equal(access("log.db-spool", F_OK), 0);
    }
}

TEST(a_run_that_fits_keeps_everything_once)
{
    int64_t bytes = 0;
    for (guint32 seed = 0; seed < 100 + OPS; seed++)
        bytes += (int64_t)elements_of(seed).bytes;
    struct log_writer *writer = writer_with(bytes, KEEP_BOTH);
    add_ops(writer, 0, OPS);
    assert_false(log_writer_totals(writer).over_budget);
    sample_finish(writer);
    g_autoptr(LogReader) reader = sample_reader(path);
    assert_text(check_kept(reader), "");
    for (int id = 0; id < OPS; id++)
        assert_true(has_values(reader, id));
}

TEST(the_spool_is_used_again_but_not_under_a_reader)
{
    struct log_writer *writer = writer_with(BUDGET, KEEP_BOTH);
    add_ops(writer, 0, OPS);
    int64_t settled = size_of("log.db-spool");
    add_ops(writer, OPS, 3 * OPS);
    assert_in_range(size_of("log.db-spool"), settled, settled + 4 * MEBIBYTE);

    g_autoptr(LogReader) early = sample_reader(path);
    add_ops(writer, 3 * OPS, 5 * OPS);
    assert_in_range(size_of("log.db-spool"), settled, 3 * settled);
    sample_finish(writer);
    assert_text(check_kept(early), "start failure end ");
    assert_true(has_values(early, 3 * OPS - 1));
}

TEST(an_unclosed_log_without_its_spool_says_what_it_lacks)
{
    struct log_writer *writer = writer_with(BUDGET, KEEP_BOTH);
    add_ops(writer, 0, OPS);
    log_writer_free(writer);
    g_autoptr(LogReader) whole = sample_reader(path);
    assert_text(check_kept(whole), "start failure end ");

    assert_int_equal(unlink("log.db-spool"), 0);
    g_autoptr(LogReader) reader = sample_reader(path);
    assert_false(has_values(reader, OPS - 1));
    assert_int_equal(log_reader_run(reader)->losses->len, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_way_of_keeping_stays_within_the_budget_and_says_what_it_kept),
        folder_test(a_run_that_fits_keeps_everything_once),
        folder_test(the_spool_is_used_again_but_not_under_a_reader),
        folder_test(an_unclosed_log_without_its_spool_says_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
