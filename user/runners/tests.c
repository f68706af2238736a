#include "user/runners/tests.h"

#include "base/units.h"
#include "user/jvm/other_threads.h"
#include "user/process/memory.h"
#include "user/runners/runs.h"
#include "user/scopes/locals.h"

enum { WORD = 8, FIRST_LOOK_US = 20000, MOST_LOOKS = 8 };

/*
 * How long a worker waits for the runner to leave Java code, and then goes without asking. The
 * first is the JVM's CPU time, since on a loaded machine the runner may only be waiting for a core.
 */
#define BUSY_WAIT_CPU_NS (50 * NS_PER_MS)
#define BUSY_WAIT_NS NS_PER_S
#define AFTER_BUSY_NS (500 * NS_PER_MS)
/* How long "no test" holds for a worker, unless a new test or a changed mark ends it before. */
#define NO_TEST_NS (100 * NS_PER_MS)

/* A runner's frame, with addresses for places, and the word that its mark had. */
struct watch {
    struct test_plan plan;
    uint64_t mark;
};

/* When a worker's op stops waiting for the runner, by each clock. */
struct deadline {
    uint64_t op, cpu_ns, wall_ns;
};

struct tests {
    struct scoped_jvm jvm;
    struct heap_layout layout;
    struct heap *heap;
    struct other_threads *threads; /* or NULL */
    struct runs *runs;
    struct deadline *deadlines; /* by mailbox */
    struct watch latest;        /* where a test was last seen, since the next is often there too */
    int looks;                  /* for a first runner */
    bool has_tests, was_parallel;
    bool said_unreadable, said_busy;
};

struct tests *tests_new(const struct scoped_jvm *jvm, const struct heap_layout *layout,
                        struct vm_tables *tables)
{
    struct tests tests = {*jvm,
                          *layout,
                          heap_new(jvm->pid, layout),
                          other_threads_new(jvm->pid, &layout->vm, tables),
                          .runs = runs_new(jvm->catalog),
                          .deadlines = g_new0(struct deadline, MAX_GUARDS)};
    return g_memdup2(&tests, sizeof tests);
}

void tests_free(struct tests *tests)
{
    heap_free(tests->heap);
    g_clear_pointer(&tests->threads, other_threads_free);
    runs_free(tests->runs);
    g_free(tests->deadlines);
    g_free(tests);
}

static void say_once(const struct tests *tests, bool *said, const char *text)
{
    if (!*said)
        messages_say(tests->jvm.messages, "pid %d: %s", tests->jvm.pid, text);
    *said = true;
}

static void say_unreadable(struct tests *tests)
{
    say_once(tests, &tests->said_unreadable,
             tests->layout.concurrent_collector
                 ? "under this collector ops have no tests; -XX:+UseG1GC gives those"
                 : "the test of some ops cannot be read");
}

/* ## Plans */

/* A frame's mark is its bytecode pointer, or else the address to which its callee returns. */
static struct place mark_of(const struct tests *tests, const struct raw_frame *frames, uint32_t raw)
{
    if (frames[raw].interpreted)
        return (struct place){(int64_t)tests->layout.vm.abi.bcp_slot * WORD, raw, PLACE_REFERENCE};
    if (raw && frames[raw - 1].interpreted)
        return (struct place){(int64_t)SLOT_RETURN_PC * WORD, raw - 1, PLACE_REFERENCE};
    return (struct place){-WORD, raw, PLACE_REFERENCE};
}

static struct test_plan plan_of(struct tests *tests, const struct stack_request *request,
                                const struct runner *runner, const struct java_frame *frame)
{
    struct test_plan plan = {.mark = mark_of(tests, request->frames, frame->raw),
                             .row = runner->row,
                             .is_pooled = runner->is_pooled};
    const struct heap_layout *layout = &tests->layout;
    pid_t pid = tests->jvm.pid;
    plan.object = local_place(layout, pid, request, frame,
                              local_slot(layout, pid, frame, runner->local), true);
    plan.role = plan.object.kind == PLACE_NONE ? ROLE_NONE : ROLE_RUNNER;
    if (plan.role == ROLE_NONE)
        say_unreadable(tests);
    return plan;
}

/* ## Looking at all threads */

struct survey {
    struct tests *tests;
    struct watch test;      /* of a runner that may be in a test */
    struct watch innermost; /* of that runner or else of any, to tell when it moves on */
    int runners, in_tests;
    bool is_parallel;
};

static void make_absolute(struct place *place, const uint64_t *bases)
{
    if (place->kind != PLACE_NONE && place->frame < SCOPE_FRAMES)
        place->offset += (int64_t)bases[place->frame];
}

/* With no runner it has only a mark. */
static struct watch watch_of(struct tests *tests, const struct thread_stack *stack,
                             const struct runner *runner, struct java_frame frame)
{
    /* Only the frame and its callee matter, so it may lie at any depth. */
    uint32_t first = frame.raw ? frame.raw - 1 : 0;
    g_autofree struct stack_request *pair = g_new(struct stack_request, 1);
    memcpy(pair->frames, stack->request->frames + first, 2 * sizeof *pair->frames);
    const struct raw_frame *raw = &stack->request->frames[frame.raw];
    struct watch watch = {.mark = raw->interpreted ? raw->position : stack->returns[frame.raw]};
    frame.raw -= first;
    watch.plan.mark = mark_of(tests, pair->frames, frame.raw);
    if (runner)
        watch.plan = plan_of(tests, pair, runner, &frame);
    make_absolute(&watch.plan.object, stack->bases + first);
    make_absolute(&watch.plan.mark, stack->bases + first);
    return watch;
}

static void survey_thread(const struct thread_stack *stack, void *data)
{
    struct survey *survey = data;
    struct runner runner = frameworks_find(stack->frames);
    survey->runners += runner.is_runner;
    survey->is_parallel |= runner.is_pooled;
    if (runner.is_runner && !survey->in_tests)
        survey->innermost = watch_of(survey->tests, stack, NULL, *runner.innermost);
    if (runner.frame && !survey->in_tests++)
        survey->test = watch_of(survey->tests, stack, &runner, *runner.frame);
}

static void note_tests(struct tests *tests)
{
    if (tests->layout.concurrent_collector)
        say_unreadable(tests);
    else if (!tests->has_tests)
        tests->jvm.shared->test_epoch++;
    tests->has_tests = true;
}

/* The first ops may be a worker's. A look that missed a thread is repeated with later stacks. */
static bool other_thread_runs_tests(struct tests *tests)
{
    if (tests->has_tests || !tests->threads || tests->looks >= MOST_LOOKS)
        return false;
    struct survey survey = {.tests = tests};
    int64_t deadline_us = tests->looks++ ? 0 : g_get_monotonic_time() + FIRST_LOOK_US;
    bool saw_all;
    while (!(saw_all = other_threads_visit(tests->threads, survey_thread, &survey)) &&
           !survey.runners && g_get_monotonic_time() < deadline_us)
        g_thread_yield();
    if (saw_all)
        tests->looks = MOST_LOOKS;
    return survey.runners;
}

struct test_plan tests_plan(struct tests *tests, const struct stack_request *request,
                            const GArray *frames)
{
    struct runner runner = frameworks_find(frames);
    if (runner.innermost || other_thread_runs_tests(tests))
        note_tests(tests);
    if (tests->layout.concurrent_collector || (runner.is_runner && !runner.frame))
        return (struct test_plan){.role = ROLE_NONE};
    /* A frame that is out of the probes' reach is found as another thread's would be. */
    if (!runner.is_runner || runner.frame->raw >= SCOPE_FRAMES)
        return (struct test_plan){.role = ROLE_WORKER};
    return plan_of(tests, request, &runner, runner.frame);
}

/* ## Answers */

static uint64_t read_mark(const struct tests *tests, const struct test_plan *plan)
{
    struct memory memory = {.pid = tests->jvm.pid};
    return memory_pointer(&memory, plan->mark.offset);
}

static volatile struct mailbox *mailbox_of(const struct tests *tests,
                                           const struct scope_request *request)
{
    return &tests->jvm.shared->mailboxes[request->mailbox % MAX_GUARDS];
}

static bool is_late(const struct scope_request *request)
{
    return request->request.kind == REQUEST_LATE_SCOPE;
}

static bool is_awaited(const struct tests *tests, const struct scope_request *request)
{
    const volatile struct mailbox *mailbox = mailbox_of(tests, request);
    return is_late(request) ? mailbox->parked_after == request->op + 1
                            : mailbox->test.awaited == request->request.ticket;
}

/* False if a collection ran or a thread moved on meanwhile. */
static bool read_test(struct tests *tests, const struct scope_request *request,
                      const struct watch *watch, struct known_test *known)
{
    const struct test_plan *plan = &watch->plan;
    heap_begin(tests->heap);
    if (read_mark(tests, plan) != watch->mark)
        return false;
    uint64_t object = heap_local(tests->heap, &plan->object);
    g_auto(FoundTest) found = frameworks_read(tests->heap, plan->row, object);
    bool has_stayed = read_mark(tests, plan) == watch->mark && is_awaited(tests, request);
    enum heap_outcome outcome = heap_end(tests->heap);
    if (!has_stayed || outcome == HEAP_DISTURBED)
        return false;
    *known = (struct known_test){.place = plan->object,
                                 .object = object,
                                 .mark_address = plan->mark.offset,
                                 .mark = watch->mark,
                                 .until_ns = UINT64_MAX,
                                 .collections = heap_collections(tests->heap)};
    if (outcome == HEAP_GARBAGE)
        say_unreadable(tests);
    if (outcome == HEAP_GARBAGE || !found.name)
        return true;
    bool is_new;
    struct sighting sighting = {object, known->collections, plan->is_pooled ? request->thread : 0};
    known->number = runs_number(tests->runs, &found, sighting, &is_new);
    tests->jvm.shared->test_epoch += is_new;
    tests->was_parallel |= plan->is_pooled;
    tests->latest = *watch;
    return true;
}

static bool is_collecting(struct tests *tests)
{
    heap_begin(tests->heap);
    return heap_end(tests->heap) == HEAP_DISTURBED;
}

static uint64_t after(int64_t ns)
{
    return g_get_monotonic_time() * 1000 + ns;
}

static uint64_t cpu_time_ns(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

static bool may_wait_for_runner(struct tests *tests, const struct scope_request *request)
{
    struct deadline *deadline = &tests->deadlines[request->mailbox % MAX_GUARDS];
    uint64_t cpu_ns = cpu_time_ns(tests->jvm.pid);
    if (!deadline->wall_ns || deadline->op != request->op)
        *deadline = (struct deadline){request->op, cpu_ns + BUSY_WAIT_CPU_NS, after(BUSY_WAIT_NS)};
    return cpu_ns < deadline->cpu_ns && after(0) < deadline->wall_ns;
}

static struct known_test no_test(const struct watch *innermost)
{
    return (struct known_test){.mark_address = innermost->plan.mark.offset,
                               .mark = innermost->mark,
                               .until_ns = after(NO_TEST_NS)};
}

static bool find_running_test(struct tests *tests, const struct scope_request *request,
                              struct known_test *known)
{
    uint32_t collections = heap_collections(tests->heap);
    *known = (struct known_test){.until_ns = UINT64_MAX};
    if (!tests->has_tests || !tests->threads)
        return true;
    if (!tests->was_parallel && tests->latest.mark &&
        read_test(tests, request, &tests->latest, known) && known->number)
        return true;

    struct survey survey = {.tests = tests};
    bool saw_all = other_threads_visit(tests->threads, survey_thread, &survey);
    bool is_parallel = survey.is_parallel || survey.in_tests > 1;
    tests->was_parallel |= is_parallel;
    /* Where tests have run in parallel, a thread that was missed may be running another. */
    bool is_sure = saw_all || (survey.runners && !tests->was_parallel);
    *known = (struct known_test){0};
    if (is_parallel ||
        (is_sure && (!survey.in_tests || read_test(tests, request, &survey.test, known)))) {
        if (!known->number)
            *known = no_test(&survey.innermost);
        return true;
    }
    if (is_collecting(tests) || heap_collections(tests->heap) != collections ||
        may_wait_for_runner(tests, request))
        return false;
    say_once(tests, &tests->said_busy,
             "some ops of other threads have no test, as the test's own thread could not be read");
    *known = (struct known_test){.until_ns = after(AFTER_BUSY_NS)};
    return true;
}

bool tests_answer(struct tests *tests, const struct scope_request *request, uint32_t *number)
{
    if (!is_awaited(tests, request))
        return false;
    const struct test_plan *plan = &request->plan.test;
    struct known_test known = {0};
    bool is_read =
        !is_collecting(tests) &&
        (plan->role == ROLE_RUNNER
             ? read_test(tests, request, &(struct watch){*plan, read_mark(tests, plan)}, &known)
             : find_running_test(tests, request, &known));
    *number = known.number;
    if (is_late(request))
        return is_read;
    known.role = is_read ? plan->role : ROLE_NONE;
    known.epoch = tests->jvm.shared->test_epoch;
    catalog_note_op_test(tests->jvm.catalog, request->thread, request->op, known.number);
    volatile struct test_mailbox *mailbox = &mailbox_of(tests, request)->test;
    mailbox->known = known;
    __atomic_store_n(&mailbox->answered, request->request.ticket, __ATOMIC_RELEASE);
    return is_read;
}
