#include "user/scopes/scopes.h"

#include "user/runners/tests.h"
#include "user/scopes/models.h"
#include "user/scopes/parameter_views.h"
#include "user/scopes/plan.h"

struct scopes {
    struct scoped_jvm jvm;
    struct heap_layout layout;
    struct heap *heap;
    struct parameter_views *views;
    struct tests *tests;
    bool said_missing;
};

struct scopes *scopes_new(const struct scoped_jvm *jvm, const struct heap_layout *layout,
                          struct vm_tables *tables)
{
    struct scopes scopes = {.jvm = *jvm, .layout = *layout};
    scopes.heap = heap_new(jvm->pid, &scopes.layout);
    scopes.views = parameter_views_new();
    scopes.tests = tests_new(jvm, &scopes.layout, tables);
    return g_memdup2(&scopes, sizeof scopes);
}

void scopes_free(struct scopes *scopes)
{
    heap_free(scopes->heap);
    parameter_views_free(scopes->views);
    tests_free(scopes->tests);
    g_free(scopes);
}

static void say_what_is_missing(struct scopes *scopes)
{
    const struct scoped_jvm *jvm = &scopes->jvm;
    if (scopes->said_missing)
        return;
    scopes->said_missing = true;
    if (scopes->layout.concurrent_collector)
        messages_say(jvm->messages,
                     "pid %d uses %s, which moves objects at any time, so its ops have phases and "
                     "a list's layer numbers but no names or iterations; -XX:+UseG1GC gives those",
                     jvm->pid, scopes->layout.concurrent_collector);
    else
        messages_say(jvm->messages, "pid %d: the layer or iteration of some ops cannot be read",
                     jvm->pid);
}

struct scope_plan scopes_plan(struct scopes *scopes, const struct stack_request *request,
                              const GArray *frames)
{
    bool is_whole;
    struct scope_plan plan =
        plan_scope(&scopes->layout, scopes->jvm.pid, request, frames, &is_whole);
    if (!is_whole)
        say_what_is_missing(scopes);
    plan.test = tests_plan(scopes->tests, request, frames);
    return plan;
}

/* 0 if nothing is known. */
static uint32_t number_of(const struct scopes *scopes, const struct found_scope *found)
{
    if (!found->layer && found->layer_index == NO_LAYER && !found->variable && !found->graph_op)
        return 0;
    return catalog_add_scope(scopes->jvm.catalog,
                             &(struct scope){.layer = g_intern_string(found->layer),
                                             .layer_type = found->layer_type,
                                             .layer_index = found->layer_index,
                                             .variable = g_intern_string(found->variable),
                                             .graph_op = g_intern_string(found->graph_op),
                                             .phase = found->phase});
}

/* The places are the thread's own only for as long as it waits for the answer. */
static bool is_awaited(const volatile struct mailbox *mailbox, const struct scope_request *request)
{
    return request->request.kind == REQUEST_LATE_SCOPE
               ? mailbox->parked_after == request->op + 1
               : mailbox->awaited == request->request.ticket;
}

static void note_parameters(struct scopes *scopes, const volatile struct mailbox *mailbox,
                            const struct scope_request *request)
{
    const struct place *network = &request->plan.places[LOCAL_MODEL];
    if (network->kind == PLACE_NONE)
        return;
    g_autoptr(GArray) parameters =
        parameter_views_read(scopes->views, scopes->heap, network, (int64_t)request->op);
    bool is_sound = is_awaited(mailbox, request);
    for (guint i = 0; is_sound && i < parameters->len; i++) {
        struct parameter *parameter = &g_array_index(parameters, struct parameter, i);
        parameter->process = scopes->jvm.process;
        catalog_add_parameter(scopes->jvm.catalog, parameter);
    }
}

bool scopes_answer(struct scopes *scopes, const struct scope_request *request)
{
    volatile struct mailbox *mailbox =
        &scopes->jvm.shared->mailboxes[request->mailbox % MAX_GUARDS];
    uint32_t test = 0;
    if (request->request.kind == REQUEST_TEST)
        return tests_answer(scopes->tests, request, &test);
    if (!is_awaited(mailbox, request) ||
        (request->request.kind == REQUEST_LATE_SCOPE && request->lacks_test &&
         !tests_answer(scopes->tests, request, &test)))
        return false;
    heap_begin(scopes->heap);
    struct found_scope found = models_read_scope(scopes->heap, &request->plan);
    enum heap_outcome outcome = heap_end(scopes->heap);
    bool is_sound = is_awaited(mailbox, request);
    if (is_sound && outcome == HEAP_GARBAGE)
        say_what_is_missing(scopes);
    if (is_sound && outcome == HEAP_READ) {
        found.known.names = number_of(scopes, &found);
        struct op_scope scope = {found.known.names, request->plan.phase,
                                 .iteration = (int32_t)found.iteration};
        if (request->request.kind == REQUEST_LATE_SCOPE)
            catalog_add_late_scope(scopes->jvm.catalog,
                                   &(struct late_scope){request->thread, request->op, scope, test});
        else
            catalog_note_op_scope(scopes->jvm.catalog, request->thread, request->op, scope);
        note_parameters(scopes, mailbox, request);
    } else {
        found_scope_clear(&found);
    }
    mailbox->known = found.known;
    mailbox->iteration = (int32_t)found.iteration;
    mailbox->disturbed = outcome == HEAP_DISTURBED;
    __atomic_store_n(&mailbox->answered, request->request.ticket, __ATOMIC_RELEASE);
    found_scope_clear(&found);
    return is_sound && outcome != HEAP_DISTURBED;
}
