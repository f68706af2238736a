/* The parts of crash and hang reports that need no JVM. */
#include "base/symbol.h"
#include "tests/unit/check.h"
#include "user/crashes/running.h"

static void assert_short(const char *mangled, const char *expected)
{
    g_autofree char *plain = symbol_demangle(mangled);
    g_autofree char *brief = symbol_shorten(plain);
    assert_string_equal(brief, expected);
}

static void names_are_demangled_and_shortened(G_GNUC_UNUSED void **state)
{
    g_autofree char *plain = symbol_demangle("_ZN2sd3addIfEEvPT_i");
    assert_string_equal(plain, "void sd::add<float>(float*, int)");
    assert_short("_ZN2sd3addIfEEvPT_i", "void sd::add<float>()");
    assert_short("_ZN2sdltERKNS_1AES2_", "sd::operator<()");
    assert_short("_ZN12_GLOBAL__N_11fEi", "(anonymous namespace)::f()");
    assert_short("Java_a_B_run__JI", "Java_a_B_run");
    assert_short("_Zbroken", "_Zbroken");
}

/* Each substitution names the last twice, so the whole would have 2^30 parts. */
static void a_name_that_explodes_stays_mangled(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) name = g_string_new("_Z1f1AIiiE");
    for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRST"; *last; last++)
        g_string_append_printf(name, "S_IS%c_S%c_E", *last, *last);
    g_autofree char *plain = symbol_demangle(name->str);
    assert_string_equal(plain, name->str);
}

static void a_worker_serves_the_op_that_it_points_to(G_GNUC_UNUSED void **state)
{
    const struct process process = {.id = 1}, other = {.id = 2};
    const struct running ops[] = {
        {10, .process = &process, .own = {{0x1000, 0x2000}}},
        {11, .process = &process, .own = {{0x3000, 0x4000}}},
        {12, .process = &other, .own = {{0x3000, 0x4000}}},
    };
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct running));
    g_array_append_vals(all, ops, G_N_ELEMENTS(ops));
    g_autofree struct thread_copy *worker = g_new0(struct thread_copy, 1);
    worker->registers[REGISTER_SP] = 0x10000;
    worker->pages = 1;
    const struct unwound unwound = {.end = 0x10010};
    assert_null(running_served(all, &process, worker, unwound));
    assert_int_equal(running_served(all, &other, worker, unwound)->op, 12);

    /* Only the first two words belong to its frames. */
    memcpy(worker->stack, (uint64_t[]){0, 0x3008, 0x1008, 0x1008}, 4 * sizeof(uint64_t));
    assert_int_equal(running_served(all, &process, worker, unwound)->op, 11);
    worker->registers[REGISTER_BX] = 0x1fff;
    assert_int_equal(running_served(all, &process, worker, unwound)->op, 10);
    worker->registers[REGISTER_R12] = 0x3000;
    assert_null(running_served(all, &process, worker, unwound));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_demangled_and_shortened),
        cmocka_unit_test(a_name_that_explodes_stays_mangled),
        cmocka_unit_test(a_worker_serves_the_op_that_it_points_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
