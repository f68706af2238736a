#include "user/jvm/other_threads.h"

#include "user/process/memory.h"

enum {
    WORD = 8,
    MAX_THREADS = 4096,
    MAX_VISIT_US = 100000,
    FREE_SEGMENT = 0xff,
    MAX_SEGMENT_HOPS = 4096,
};

struct other_threads {
    struct hotspot vm;
    struct memory memory;
    struct java_names *names; /* its own, as a thread that moves on may leave wrong ones there */

    uint64_t list;                   /* the address of a ThreadsList, or of the first thread */
    uint64_t list_length, list_data; /* the rest are offsets */
    int64_t next;                    /* NO_FIELD if the threads are in a ThreadsList */
    uint64_t anchor_sp, anchor_pc, anchor_fp, state;
    int32_t in_java; /* a state */

    struct stack_request request;
    uint64_t bases[MAX_FRAMES], returns[MAX_FRAMES];
};

struct registers {
    uint64_t pc, sp, fp;
};

/* Asking for something that the tables lack would fail their other readers. */
static uint64_t get(struct vm_tables *tables, const char *name, bool *has_all)
{
    bool has = vm_tables_has(tables, name);
    *has_all &= has;
    return has ? vm_tables_get(tables, name) : 0;
}

struct other_threads *other_threads_new(pid_t pid, const struct hotspot *vm,
                                        struct vm_tables *tables)
{
    g_autofree struct other_threads *threads = g_new0(struct other_threads, 1);
    bool has_all = true;
    if (vm_tables_has(tables, "JavaThread::_next")) {
        threads->list = get(tables, "Threads::_thread_list", &has_all);
        threads->next = (int64_t)get(tables, "JavaThread::_next", &has_all);
    } else {
        threads->list = get(tables, "ThreadsSMRSupport::_java_thread_list", &has_all);
        threads->list_length = get(tables, "ThreadsList::_length", &has_all);
        threads->list_data = get(tables, "ThreadsList::_threads", &has_all);
        threads->next = NO_FIELD;
    }
    uint64_t anchor = get(tables, "JavaThread::_anchor", &has_all);
    threads->anchor_sp = anchor + get(tables, "JavaFrameAnchor::_last_Java_sp", &has_all);
    threads->anchor_pc = anchor + get(tables, "JavaFrameAnchor::_last_Java_pc", &has_all);
    threads->anchor_fp = anchor + get(tables, "JavaFrameAnchor::_last_Java_fp", &has_all);
    threads->state = get(tables, "JavaThread::_thread_state", &has_all);
    threads->in_java = (int32_t)get(tables, "_thread_in_Java", &has_all);
    if (!has_all)
        return NULL;
    threads->vm = *vm;
    threads->memory.pid = pid;
    threads->names = java_names_new(pid, &threads->vm);
    return g_steal_pointer(&threads);
}

void other_threads_free(struct other_threads *threads)
{
    java_names_free(threads->names);
    g_free(threads);
}

/* ## One thread. bpf/stack.bpf.h takes the same steps on a thread's own stack. */

static struct registers read_anchor(struct memory *memory, uint64_t sp, uint64_t pc, uint64_t fp)
{
    struct registers at = {.sp = memory_pointer(memory, sp)};
    if (at.sp) {
        at.fp = memory_pointer(memory, fp);
        at.pc = memory_pointer(memory, pc) ?: memory_pointer(memory, at.sp - WORD);
    }
    return at;
}

static struct raw_frame step_interpreted(struct other_threads *threads, struct registers *at)
{
    uint64_t slots[SLOT_RETURN_PC - SLOT_LOWEST + 1] = {0};
    const uint64_t *fp = slots - SLOT_LOWEST;
    memory_read(&threads->memory, at->fp + (int64_t)SLOT_LOWEST * WORD, slots, sizeof slots);
    *at = (struct registers){fp[SLOT_RETURN_PC], fp[SLOT_SENDER_SP], fp[SLOT_SAVED_FP]};
    return (struct raw_frame){
        .owner = fp[SLOT_METHOD], .position = fp[threads->vm.abi.bcp_slot], .interpreted = true};
}

static uint64_t find_blob(struct other_threads *threads, uint64_t pc)
{
    const struct jvm_abi *jvm = &threads->vm.abi;
    for (const struct code_heap *heap = jvm->heaps; heap < jvm->heaps + MAX_CODE_HEAPS; heap++) {
        if (pc < heap->begin || pc >= heap->end)
            continue;
        uint64_t segment = (pc - heap->begin) >> heap->segment_shift;
        for (int hops = 0; hops < MAX_SEGMENT_HOPS; hops++) {
            uint64_t back = memory_uint(&threads->memory, heap->segment_map + segment, 1);
            if (back == FREE_SEGMENT)
                break;
            if (back == 0)
                return heap->begin + (segment << heap->segment_shift) + jvm->heap_block_size;
            segment -= back;
        }
    }
    threads->memory.failed = true;
    return 0;
}

static struct raw_frame step_compiled(struct other_threads *threads, struct registers *at)
{
    const struct jvm_abi *jvm = &threads->vm.abi;
    struct memory *memory = &threads->memory;
    uint64_t blob = find_blob(threads, at->pc);
    struct raw_frame frame = {.owner = blob,
                              .position = at->pc,
                              .compile_id = memory_int32(memory, blob + jvm->nmethod_compile_id)};
    for (size_t i = 0; i < G_N_ELEMENTS(jvm->nmethod_deopt); i++) {
        uint64_t handler = memory_pointer(memory, blob + jvm->nmethod_deopt[i]);
        if (at->pc == (jvm->deopt_is_offset ? blob + (int32_t)handler : handler))
            frame.position = memory_pointer(
                memory, at->sp + memory_int32(memory, blob + jvm->nmethod_original_pc));
    }
    int64_t words = memory_int32(memory, blob + jvm->blob_frame_size);
    memory->failed |= words <= 0;
    at->sp += words * WORD;
    at->pc = memory_pointer(memory, at->sp - WORD);
    at->fp = memory_pointer(memory, at->sp - 2ULL * WORD);
    return frame;
}

static void walk(struct other_threads *threads, struct registers at)
{
    const struct jvm_abi *jvm = &threads->vm.abi;
    struct stack_request *request = &threads->request;
    struct memory *memory = &threads->memory;
    for (request->count = 0; request->count < MAX_FRAMES; request->count++) {
        if (at.pc == jvm->call_stub_return) {
            uint64_t wrapper = memory_pointer(memory, at.fp + (int64_t)SLOT_CALL_WRAPPER * WORD);
            at = read_anchor(memory, wrapper + jvm->anchor_sp, wrapper + jvm->anchor_pc,
                             wrapper + jvm->anchor_fp);
        }
        if (!at.sp || at.pc == jvm->return_barrier || memory->failed)
            return;
        bool interpreted = at.pc >= jvm->interpreter_begin && at.pc < jvm->interpreter_end;
        threads->bases[request->count] = interpreted ? at.fp : at.sp;
        threads->returns[request->count] = at.pc;
        request->frames[request->count] =
            (interpreted ? step_interpreted : step_compiled)(threads, &at);
    }
}

static struct registers top_of(struct other_threads *threads, uint64_t thread)
{
    return read_anchor(&threads->memory, thread + threads->anchor_sp, thread + threads->anchor_pc,
                       thread + threads->anchor_fp);
}

/* False if it could not be read. */
static bool visit_thread(struct other_threads *threads, uint64_t thread,
                         void (*visit)(const struct thread_stack *stack, void *data), void *data)
{
    struct memory *memory = &threads->memory;
    memory->failed = false;
    struct registers top = top_of(threads, thread);
    if (!top.sp)
        return memory_int32(memory, thread + threads->state) != threads->in_java &&
               !top_of(threads, thread).sp;
    uint64_t counter = threads->vm.abi.unloaded_classes;
    threads->request.unloaded_classes = counter ? memory_pointer(memory, counter) : 0;
    walk(threads, top);
    threads->request.end = threads->request.count < MAX_FRAMES ? WALK_WHOLE : WALK_TOO_DEEP;
    struct registers after = top_of(threads, thread);
    if (memory->failed || memcmp(&top, &after, sizeof top) != 0)
        return false;
    struct stack *stack = stack_new();
    g_autoptr(GArray) frames = java_names_add_frames(threads->names, &threads->request, stack);
    bool is_whole = !stack->cut;
    stack_free(stack);
    if (is_whole)
        visit(&(struct thread_stack){frames, &threads->request, threads->bases, threads->returns},
              data);
    return is_whole;
}

/* ## All threads */

static GArray *list_threads(const struct other_threads *threads, struct memory *memory)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t first = memory_pointer(memory, threads->list);
    if (threads->next != NO_FIELD) {
        for (uint64_t thread = first; thread && found->len < MAX_THREADS;
             thread = memory_pointer(memory, thread + threads->next))
            g_array_prepend_val(found, thread);
    } else {
        uint64_t length = memory_uint(memory, first + threads->list_length, sizeof(uint32_t));
        g_array_set_size(found, MIN(length, MAX_THREADS));
        memory_read(memory, memory_pointer(memory, first + threads->list_data), found->data,
                    (size_t)found->len * WORD);
    }
    return found;
}

bool other_threads_visit(struct other_threads *threads,
                         void (*visit)(const struct thread_stack *stack, void *data), void *data)
{
    struct memory memory = {.pid = threads->memory.pid};
    g_autoptr(GArray) list = list_threads(threads, &memory);
    int64_t deadline_us = g_get_monotonic_time() + MAX_VISIT_US;
    bool saw_all = list->len < MAX_THREADS;
    guint done = 0;
    for (; !memory.failed && done < list->len && g_get_monotonic_time() < deadline_us; done++)
        saw_all &= visit_thread(threads, g_array_index(list, uint64_t, done), visit, data);
    return saw_all && !memory.failed && done == list->len;
}
