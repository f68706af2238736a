/*
 * Random programs, run twice with independent noise. Faults are planted in them, and the blame
 * must land on those. In the environment, SEED=n runs that one seed and prints its steps, and
 * SEEDS=n runs that many.
 *
 * Starts early: it is among the longest.
 */
#include "tests/unit/machine.h"

#include <math.h>

enum { SEEDS = 360, VARIABLES = 5, SIZE = 8, MOST_OPS = 12, MOST_PASSES = 4, ULPS = 3 };

/* A fault has a real effect if it moves what it writes by this much of its norm. */
#define REAL_EFFECT 2e-3

enum fault { NO_FAULT, VALUE, ARGUMENT, SWAP, ADDED, DROPPED, FAULTS };
static const char *const fault_names[FAULTS] = {"no fault", "a value",     "an argument",
                                                "a swap",   "an added op", "a dropped op"};

enum view { WHOLE, TRANSPOSED, EVEN_COLUMNS, ODD_COLUMNS, VIEWS };

struct instruction {
    enum kernel kernel;
    int x, y, z; /* variables */
    float t;
    enum view view;
    bool in_place; /* into z's memory; if not, z names a new matrix from here on */
};

/* A loop, as in training. */
struct program {
    guint32 seed;
    struct instruction body[MOST_OPS];
    int length, passes;

    enum fault fault;
    int faulty_run, place; /* the id of the op */
    struct instruction added;
    int elements[2];
    float amount;

    bool has_second; /* another argument, at an op of another line */
    int second_place;
};

static struct instruction random_instruction(GRand *random)
{
    struct instruction made = {.kernel = g_rand_int_range(random, 0, GAUSSIAN)};
    made.x = g_rand_int_range(random, 0, VARIABLES);
    made.y = g_rand_int_range(random, 0, VARIABLES);
    made.in_place = g_rand_boolean(random);
    made.z = made.in_place && made.kernel != COPY && made.kernel != MATMUL
                 ? made.x
                 : g_rand_int_range(random, 0, VARIABLES);
    made.view = g_rand_int_range(random, 0, made.kernel == MATMUL ? EVEN_COLUMNS : VIEWS);
    if (made.kernel <= MATMUL)
        made.t =
            (float)g_rand_double_range(random, 0.4, 0.9) * (g_rand_boolean(random) ? 1.0F : -1.0F);
    return made;
}

static void place_fault(struct program *program, GRand *random)
{
    program->faulty_run = g_rand_int_range(random, A, RUNS);
    program->place = g_rand_int_range(random, 0, program->length * program->passes);
    program->added = random_instruction(random);
    for (int i = 0; i < 2; i++)
        program->elements[i] = g_rand_int_range(random, 0, SIZE * SIZE);
    program->amount = (float)pow(10, g_rand_double_range(random, -2.5, 0.5));
}

static void spoil(struct matrix z, void *context)
{
    const struct program *program = context;
    float *first = matrix_at(z, program->elements[0] % matrix_length(z));
    float *second = matrix_at(z, program->elements[1] % matrix_length(z)), was = *first;
    if (program->fault == SWAP) {
        *first = *second;
        *second = was;
    } else {
        *first += program->amount * (was != 0 ? was : 1);
    }
}

static struct matrix view_of(struct matrix matrix, enum view view)
{
    return view == WHOLE        ? matrix
           : view == TRANSPOSED ? matrix_transposed(matrix)
                                : matrix_alternate(matrix, view == ODD_COLUMNS);
}

/* The result of each op that both runs have, by its id in the run without the fault. */
struct results {
    float values[MOST_OPS * MOST_PASSES + VARIABLES][SIZE * SIZE];
};

static void keep(struct results *results, int place, struct matrix result)
{
    for (int i = 0; i < matrix_length(result); i++)
        results->values[place][i] = *matrix_at(result, i);
}

static struct matrix perform(struct machine *machine, struct matrix *variables,
                             struct instruction next, struct program *spoiler)
{
    struct call call = {next.kernel, view_of(variables[next.x], next.view), .t = next.t,
                        .spoil = spoiler ? spoil : NULL, .context = spoiler};
    if (next.kernel == ADD || next.kernel == MATMUL || next.kernel == RELU_BP)
        call.y = view_of(variables[next.y], next.view);
    /* A sum goes to Java, as a score does. */
    if (next.kernel == SUM)
        return machine_call(machine, call);
    if (!next.in_place && next.view < EVEN_COLUMNS)
        return variables[next.z] = machine_call(machine, call);
    call.z = view_of(variables[next.z], next.view);
    return machine_call(machine, call);
}

static void run_program(struct program *program, int run, bool no_log, struct results *results)
{
    struct machine *machine = machine_new(
        run, (struct machine_options){.ulps = ULPS, .seed = program->seed, .no_log = no_log});
    struct matrix variables[VARIABLES];
    for (int i = 0; i < VARIABLES; i++)
        variables[i] = machine_data(machine, SIZE, SIZE, program->seed * VARIABLES + i);
    int count = program->length * program->passes;
    for (int place = 0; place < count; place++) {
        enum fault fault =
            run == program->faulty_run && place == program->place ? program->fault : NO_FAULT;
        struct instruction next = program->body[place % program->length];
        machine->line = MOST_OPS + 1;
        if (fault == ADDED)
            perform(machine, variables, program->added, NULL);
        if (fault == ARGUMENT)
            next.t += program->amount;
        if (program->has_second && run == B && place == program->second_place)
            next.t *= 1.5F;
        machine->line = 1 + place % program->length;
        if (fault != DROPPED)
            keep(results, place,
                 perform(machine, variables, next,
                         fault == VALUE || fault == SWAP ? program : NULL));
    }
    machine->line = MOST_OPS + 2;
    for (int i = 0; i < VARIABLES; i++)
        keep(results, count + i, RUN(machine, COPY, variables[i]));
    machine_finish(machine);
}

static bool differ_at(const struct results results[RUNS], int place)
{
    double apart = 0, norm = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        double a = results[A].values[place][i], b = results[B].values[place][i];
        apart = hypot(apart, a - b);
        norm = hypot(norm, fmax(fabs(a), fabs(b)));
    }
    return apart > REAL_EFFECT * norm;
}

/* An added or dropped op counts only through what later ops make of it. */
static bool has_effect(const struct program *program, const struct results results[RUNS])
{
    if (program->fault < ADDED)
        return program->fault == NO_FAULT || differ_at(results, program->place);
    for (int place = program->place + (program->fault == DROPPED);
         place < program->length * program->passes + VARIABLES; place++)
        if (differ_at(results, place))
            return true;
    return false;
}

/*
 * False if it falls on the first fault's line, or if either falls on an op that cannot show it by
 * itself: with the other upstream, every result differs.
 */
static bool place_second(struct program *program, GRand *random)
{
    int place = program->second_place =
        g_rand_int_range(random, 0, program->length * program->passes);
    enum kernel first = program->body[program->place % program->length].kernel;
    return (place - program->place) % program->length &&
           (program->fault == ARGUMENT ? first == SCALE : program->place < place) &&
           program->body[place % program->length].kernel == SCALE;
}

/* Most of a run's time goes into its log, so a program is first tried without. */
static bool shows_faults(struct program *program, bool no_log)
{
    g_autofree struct results *results = g_new0(struct results, RUNS);
    for (int run = A; run < RUNS; run++)
        run_program(program, run, no_log, &results[run]);
    return has_effect(program, results) &&
           (!program->has_second || differ_at(results, program->second_place));
}

static struct program write_logs(guint32 seed, bool has_second)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (;;) {
        struct program program = {seed, .fault = has_second ? VALUE + seed % SWAP : seed % FAULTS,
                                  .has_second = has_second};
        program.length = g_rand_int_range(random, 3, MOST_OPS + 1);
        program.passes = g_rand_int_range(random, 1, MOST_PASSES + 1);
        for (int i = 0; i < program.length; i++)
            program.body[i] = random_instruction(random);
        place_fault(&program, random);
        if (has_second && !place_second(&program, random))
            continue;
        if (shows_faults(&program, true) && shows_faults(&program, false))
            return program;
    }
}

static bool is_blamed_rightly(const struct program *program, const struct comparison *comparison)
{
    const struct finding *cause = &comparison->cause;
    if (program->fault == NO_FAULT || comparison->verdict != VERDICT_DIFFERENT)
        return (program->fault == NO_FAULT) == (comparison->verdict != VERDICT_DIFFERENT);
    if (program->fault < ADDED)
        return cause->kind == (program->fault == ARGUMENT ? FINDING_ARGS : FINDING_OUTPUTS) &&
               machine_id(cause->ops[A]) == program->place &&
               machine_id(cause->ops[B]) == program->place;
    int has_it = program->fault == ADDED ? program->faulty_run : !program->faulty_run;
    return cause->kind == FINDING_SEQUENCE && machine_id(cause->ops[has_it]) == program->place;
}

static bool lists_both(const struct program *program, const struct comparison *comparison)
{
    const GPtrArray *causes = comparison->judgement.causes;
    int found = 0;
    for (guint i = 0; i < causes->len; i++) {
        int64_t id = machine_id(((const struct cause *)causes->pdata[i])->finding.ops[A]);
        found += id == program->place || id == program->second_place;
    }
    return found == 2 && causes->len == 2;
}

static bool passes(guint32 seed, bool has_second)
{
    struct program program = write_logs(seed, has_second);
    g_autoptr(Comparison) comparison = machine_compare(NULL);
    if ((has_second ? lists_both : is_blamed_rightly)(&program, comparison))
        return true;
    const struct finding *cause = &comparison->cause;
    print_error("SEED=%u: %s at op %d of %s, but the verdict is %s, for %s at ops %d and %d\n",
                seed, fault_names[program.fault], program.place, machine_log(program.faulty_run),
                verdict_name(comparison->verdict), finding_kind_name(cause->kind) ?: "nothing",
                (int)machine_id(cause->ops[A]), (int)machine_id(cause->ops[B]));
    const GPtrArray *causes = comparison->judgement.causes;
    for (guint i = 1; i < causes->len; i++) {
        cause = &((const struct cause *)causes->pdata[i])->finding;
        print_error("    and for %s at ops %d and %d\n", finding_kind_name(cause->kind),
                    (int)machine_id(cause->ops[A]), (int)machine_id(cause->ops[B]));
    }
    if (has_second)
        print_error("    the second fault is at op %d\n", program.second_place);
    for (guint i = 0; g_getenv("SEED") && i < comparison->overview->rows->len; i++) {
        const struct row *row = &g_array_index(comparison->overview->rows, struct row, i);
        print_error("%3d %3d %g\n", (int)row->ids[A], (int)row->ids[B], row->error);
    }
    return false;
}

static void check_seeds(bool has_second)
{
    const char *only = g_getenv("SEED"), *many = g_getenv("SEEDS");
    guint32 first = only ? g_ascii_strtoull(only, NULL, 10) : 0;
    guint32 count = many ? g_ascii_strtoull(many, NULL, 10) : only ? 1 : SEEDS;
    int failures = 0;
    for (guint32 seed = first; seed < first + count; seed++)
        failures += !passes(seed, has_second);
    assert_int_equal(failures, 0);
}

TEST(the_blame_lands_on_the_planted_fault)
{
    check_seeds(false);
}

TEST(two_planted_faults_are_both_found_and_nothing_else)
{
    check_seeds(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_blame_lands_on_the_planted_fault),
        folder_test(two_planted_faults_are_both_found_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
