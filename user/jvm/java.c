#include "user/jvm/java.h"

#include "user/jvm/streams.h"
#include "user/process/memory.h"

enum {
    ACCESS_NATIVE = 0x100,
    HAS_LINE_TABLE = 0x1,
    MAX_BCI = 0xffff,
    SCOPE_HEAD_BYTES = 15, /* three numbers */
    MAX_KEPT = 1 << 16,
    /* Corrupt tables can claim any size, and scopes that call themselves. */
    MAX_TABLE_BYTES = 16 << 20,
    MAX_STACK_WORK = 64 << 20, /* bytes copied or decoded */
    WORK_A_FRAME = MAX_STACK_WORK / (16 * MAX_FRAMES),
    MAX_KEPT_BYTES = 64 << 20,
};

static const char *const cut_reasons[WALK_ENDS] = {
    [WALK_TOO_DEEP] = ("deeper than " G_STRINGIFY(MAX_FRAMES) " frames"),
    [WALK_WHOLE] = NULL,
    [WALK_UNKNOWN_FRAME] = "a frame that cannot be stepped over",
    [WALK_UNREADABLE] = "unreadable memory",
    [WALK_FROZEN] = "a virtual thread's older frames, which lie in the heap",
};

struct method {
    struct frame frame; /* with no line but LINE_NATIVE */
    bool hidden;        /* Throwable leaves it out, as it does lambda proxies */
    uint64_t address, bytecode, bytecode_bytes;
    uint8_t *lines;
    size_t lines_bytes;
};

/* The frames that one pc of a compiled method stands for, innermost first. */
struct compiled {
    uint32_t compile_id;
    GArray *frames; /* of struct java_frame */
};

struct java_names {
    struct hotspot hotspot;
    struct memory memory;
    uint64_t unloaded_classes;
    size_t work;          /* on the current stack */
    size_t kept_bytes;    /* of line tables and frames */
    GHashTable *methods;  /* by address */
    GHashTable *compiled; /* by pc */
};

static void method_free(gpointer method)
{
    g_free(((struct method *)method)->lines);
    g_free(method);
}

static void compiled_free(gpointer compiled)
{
    g_array_unref(((struct compiled *)compiled)->frames);
    g_free(compiled);
}

struct java_names *java_names_new(pid_t pid, const struct hotspot *hotspot)
{
    struct java_names names = {
        .hotspot = *hotspot,
        .memory = {.pid = pid},
        .methods = g_hash_table_new_full(NULL, NULL, NULL, method_free),
        .compiled = g_hash_table_new_full(NULL, NULL, NULL, compiled_free),
    };
    return g_memdup2(&names, sizeof names);
}

void java_names_free(struct java_names *names)
{
    g_hash_table_unref(names->methods);
    g_hash_table_unref(names->compiled);
    g_free(names);
}

void java_names_forget(struct java_names *names)
{
    g_hash_table_remove_all(names->methods);
    g_hash_table_remove_all(names->compiled);
    names->kept_bytes = 0;
}

static void spend(struct java_names *names, size_t work)
{
    names->work += work;
    names->memory.failed |= names->work > MAX_STACK_WORK;
}

static uint16_t read_short(struct java_names *names, uint64_t address)
{
    return memory_uint(&names->memory, address, sizeof(uint16_t));
}

static char *read_symbol(struct java_names *names, uint64_t pointer)
{
    uint64_t symbol = memory_pointer(&names->memory, pointer);
    size_t length = read_short(names, symbol + names->hotspot.symbol_length);
    g_autofree void *body =
        memory_copy(&names->memory, symbol + names->hotspot.symbol_body, length, UINT16_MAX);
    struct cursor bytes = cursor_over(body, length);
    spend(names, length);
    return stream_name(&bytes);
}

static const char *read_pool_name(struct java_names *names, uint64_t pool, uint64_t index_field)
{
    uint64_t index = read_short(names, index_field);
    g_autofree char *name =
        index ? read_symbol(names, pool + names->hotspot.pool_size + index * sizeof pool) : NULL;
    return g_intern_string(name);
}

static struct method *read_method(struct java_names *names, uint64_t address)
{
    const struct hotspot *vm = &names->hotspot;
    struct memory *memory = &names->memory;
    uint64_t code = memory_pointer(memory, address + vm->method_const);
    uint64_t pool = memory_pointer(memory, code + vm->const_pool);
    uint64_t holder = memory_pointer(memory, pool + vm->pool_holder);
    g_autofree char *class_name = read_symbol(names, holder + vm->class_name);
    unsigned flags = read_short(names, code + vm->const_flags);

    struct method *method = g_new0(struct method, 1);
    method->frame = (struct frame){
        .class_name = g_intern_string(g_strdelimit(class_name, "/", '.')),
        .method = read_pool_name(names, pool, code + vm->const_name),
        .file = read_pool_name(names, pool,
                               vm->pool_source_file != NO_FIELD ? pool + vm->pool_source_file
                                                                : holder + vm->class_source_file),
        .line = read_short(names, address + vm->method_access_flags) & ACCESS_NATIVE ? LINE_NATIVE
                                                                                     : LINE_UNKNOWN,
    };
    method->hidden = vm->hidden_bit & (vm->method_hidden == NO_FIELD
                                           ? flags
                                           : memory_uint(memory, address + vm->method_hidden, 1));
    method->address = address;
    method->bytecode = code + vm->const_size;
    method->bytecode_bytes = read_short(names, code + vm->const_code_size);
    if (flags & HAS_LINE_TABLE) {
        uint64_t lines = method->bytecode + method->bytecode_bytes;
        uint64_t end = code + memory_int32(memory, code + vm->const_words) * sizeof code;
        method->lines = memory_copy(memory, lines, end - lines, MAX_TABLE_BYTES);
        method->lines_bytes = memory->failed ? 0 : end - lines;
        spend(names, method->lines_bytes);
    }
    names->kept_bytes += sizeof *method + method->lines_bytes;
    memory->failed |= !method->frame.method;
    return method;
}

/* NULL if it cannot be read. */
static const struct method *method_at(struct java_names *names, uint64_t address)
{
    struct method *method = g_hash_table_lookup(names->methods, GSIZE_TO_POINTER(address));
    if (!method) {
        method = read_method(names, address);
        g_hash_table_insert(names->methods, GSIZE_TO_POINTER(address), method);
    }
    return names->memory.failed ? NULL : method;
}

static void add_frame(struct java_names *names, const struct method *method, struct java_frame java,
                      GArray *frames)
{
    if (!method || method->hidden)
        return;
    java.frame = method->frame;
    java.method = method->address;
    struct cursor table = cursor_over(method->lines, method->lines_bytes);
    if (method->lines)
        java.frame.line = stream_line(&table, names->hotspot.number_bias, MAX(java.bci, 0));
    spend(names, table.position);
    g_array_append_val(frames, java);
}

static void add_interpreted(struct java_names *names, const struct raw_frame *raw, GArray *frames)
{
    const struct method *method = method_at(names, raw->owner);
    if (!method)
        return;
    /* During a collection, JDK 8 keeps the index itself where the pointer was. */
    uint64_t bci = raw->position <= MAX_BCI ? raw->position : raw->position - method->bytecode;
    if (method->frame.line != LINE_NATIVE && bci > method->bytecode_bytes)
        names->memory.failed = true;
    else
        add_frame(names, method, (struct java_frame){.bci = (int64_t)bci}, frames);
}

static uint64_t locate(struct java_names *names, uint64_t nmethod, struct nmethod_part part)
{
    return (part.base == NO_FIELD ? nmethod : memory_pointer(&names->memory, nmethod + part.base)) +
           (part.offset == NO_FIELD ? 0 : memory_int32(&names->memory, nmethod + part.offset));
}

/* The offset of the innermost scope at a pc, or 0. The PcDescs are sorted by pc. */
static uint32_t find_scope(struct java_names *names, uint64_t nmethod, uint64_t pc)
{
    const struct hotspot *vm = &names->hotspot;
    int64_t wanted = (int64_t)(pc - locate(names, nmethod, vm->code));
    uint64_t table = locate(names, nmethod, vm->pc_descs);
    uint64_t low = 0,
             high = (locate(names, nmethod, vm->pc_descs_end) - table) / MAX(vm->pc_desc_size, 1);
    while (low < high) {
        uint64_t middle = low + (high - low) / 2, entry = table + middle * vm->pc_desc_size;
        int32_t found = memory_int32(&names->memory, entry + vm->pc_desc_pc);
        if (found == wanted)
            return memory_int32(&names->memory, entry + vm->pc_desc_scope);
        if (found < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

/* A scope starts with three numbers: its caller's offset, its method's index + 1, and bci + 1. */
static void add_scopes(struct java_names *names, const struct raw_frame *raw, GArray *frames)
{
    const struct hotspot *vm = &names->hotspot;
    uint64_t scopes = locate(names, raw->owner, vm->scopes);
    uint64_t metadata = locate(names, raw->owner, vm->metadata);
    if (vm->metadata_in_data != NO_FIELD)
        metadata += read_short(names, raw->owner + vm->metadata_in_data);
    uint32_t scope = find_scope(names, raw->owner, raw->position);
    names->memory.failed |= scope == 0;
    while (scope && !names->memory.failed) {
        uint8_t bytes[SCOPE_HEAD_BYTES];
        memory_read(&names->memory, scopes + scope, bytes, sizeof bytes);
        struct cursor head = cursor_over(bytes, sizeof bytes);
        struct java_frame java = {.scope = scope, .debug_stream = scopes};
        scope = stream_number(&head, vm->number_bias);
        uint64_t index = stream_number(&head, vm->number_bias);
        java.bci = (int64_t)stream_number(&head, vm->number_bias) - 1;
        uint64_t method = memory_pointer(&names->memory, metadata + (index - 1) * sizeof method);
        add_frame(names, method_at(names, method), java, frames);
        spend(names, WORK_A_FRAME);
    }
}

static GArray *read_compiled(struct java_names *names, const struct raw_frame *raw)
{
    struct memory *memory = &names->memory;
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct java_frame));
    g_autofree char *kind =
        memory_string(memory, memory_pointer(memory, raw->owner + names->hotspot.blob_name));
    /* Any other blob is a stub of the VM's, which stands for no Java frame. */
    if (strcmp(kind, "nmethod") == 0) {
        add_scopes(names, raw, frames);
    } else if (strcmp(kind, "native nmethod") == 0) {
        uint64_t method = memory_pointer(memory, raw->owner + names->hotspot.nmethod_method);
        add_frame(names, method_at(names, method), (struct java_frame){0}, frames);
    }
    return frames;
}

static void add_compiled(struct java_names *names, const struct raw_frame *raw, GArray *frames)
{
    gpointer pc = GSIZE_TO_POINTER(raw->position);
    struct compiled *compiled = g_hash_table_lookup(names->compiled, pc);
    if (!compiled || compiled->compile_id != raw->compile_id) {
        compiled = g_new(struct compiled, 1);
        *compiled = (struct compiled){raw->compile_id, read_compiled(names, raw)};
        g_hash_table_insert(names->compiled, pc, compiled);
        names->kept_bytes += compiled->frames->len * sizeof(struct java_frame);
    } else {
        spend(names, (size_t)compiled->frames->len * WORK_A_FRAME);
    }
    if (!names->memory.failed)
        g_array_append_vals(frames, compiled->frames->data, compiled->frames->len);
}

/* Below this frame lie those of the carrier thread, which are not the virtual thread's. */
static bool ends_virtual_thread(const struct frame *frame)
{
    return frame && frame->line == LINE_NATIVE && strcmp(frame->method, "enterSpecial") == 0 &&
           strcmp(frame->class_name, "jdk.internal.vm.Continuation") == 0;
}

GArray *java_names_add_frames(struct java_names *names, const struct stack_request *request,
                              struct stack *stack)
{
    /* Once a class is unloaded, a kept Method's address may be another's. */
    if (!names->hotspot.abi.unloaded_classes ||
        names->unloaded_classes != request->unloaded_classes ||
        g_hash_table_size(names->compiled) > MAX_KEPT || names->kept_bytes > MAX_KEPT_BYTES)
        java_names_forget(names);
    names->unloaded_classes = request->unloaded_classes;
    names->memory.failed = false;
    names->work = 0;

    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct java_frame));
    for (uint32_t i = 0; i < MIN(request->count, MAX_FRAMES); i++) {
        const struct raw_frame *raw = &request->frames[i];
        guint next = frames->len;
        (raw->interpreted ? add_interpreted : add_compiled)(names, raw, frames);
        for (; next < frames->len; next++) {
            struct java_frame *java = &g_array_index(frames, struct java_frame, next);
            java->raw = i;
            g_array_append_val(stack->frames, java->frame);
        }
        if (names->memory.failed) {
            stack->cut = g_intern_static_string(names->work > MAX_STACK_WORK
                                                    ? "too many inlined frames, or too large tables"
                                                    : "a frame that cannot be named");
            java_names_forget(names);
            return frames;
        }
        if (ends_virtual_thread(stack_frame(stack, (int)stack->frames->len - 1))) {
            g_array_set_size(stack->frames, stack->frames->len - 1);
            return frames;
        }
    }
    stack->cut = g_intern_static_string(cut_reasons[request->end % WALK_ENDS]);
    return frames;
}
