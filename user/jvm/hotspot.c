#include "user/jvm/hotspot.h"

#include "user/process/memory.h"

#include <string.h>

enum { MAX_COUNTERS = 10000 };

/* The three facts that the tables do not tell. */
enum {
    BCP_SLOT_IN_JDK_8 = -7,
    BCP_SLOT = -8,
    FIRST_JDK_WITH_BIAS = 20,
    HIDDEN_IN_METHOD = 0x8,
    HIDDEN_IN_CONST_METHOD = 0x1000,
};

struct reading {
    struct vm_tables *tables;
    struct memory memory;
};

static uint64_t get(struct reading *reading, const char *names)
{
    return vm_tables_get(reading->tables, names);
}

static bool has(const struct reading *reading, const char *names)
{
    return vm_tables_has(reading->tables, names);
}

static int64_t optional(struct reading *reading, const char *names)
{
    return has(reading, names) ? (int64_t)get(reading, names) : NO_FIELD;
}

/* The value of a field of an object, or with `object` 0, of a static field. */
static uint64_t pointer_in(struct reading *reading, uint64_t object, const char *field)
{
    return memory_pointer(&reading->memory, object + get(reading, field));
}

static int32_t int_in(struct reading *reading, uint64_t object, const char *field)
{
    return memory_int32(&reading->memory, object + get(reading, field));
}

static struct code_heap read_code_heap(struct reading *reading, uint64_t heap)
{
    uint64_t code = heap + get(reading, "CodeHeap::_memory");
    uint64_t map = heap + get(reading, "CodeHeap::_segmap");
    return (struct code_heap){
        .begin = pointer_in(reading, code, "VirtualSpace::_low_boundary"),
        .end = pointer_in(reading, code, "VirtualSpace::_high_boundary"),
        .segment_map = pointer_in(reading, map, "VirtualSpace::_low_boundary"),
        .segment_shift = int_in(reading, heap, "CodeHeap::_log2_segment_size"),
    };
}

static void read_code_heaps(struct reading *reading, struct jvm_abi *abi)
{
    if (has(reading, "CodeCache::_heap")) {
        abi->heaps[0] = read_code_heap(reading, pointer_in(reading, 0, "CodeCache::_heap"));
        return;
    }
    uint64_t list = pointer_in(reading, 0, "CodeCache::_heaps");
    uint64_t heaps = pointer_in(reading, list, "GrowableArray<int>::_data");
    int count = int_in(reading, list, "GrowableArrayBase::_len|GenericGrowableArray::_len");
    for (int i = 0; i < MIN(count, MAX_CODE_HEAPS); i++)
        abi->heaps[i] =
            read_code_heap(reading, memory_pointer(&reading->memory, heaps + i * sizeof heaps));
}

/* Returns 0 if the JVM keeps no counters (-XX:-UsePerfData). */
static uint64_t find_counter(struct reading *reading, const char *name)
{
    uint64_t start = pointer_in(reading, 0, "PerfMemory::_start");
    if (!start)
        return 0;
    uint64_t entry = start + int_in(reading, start, "PerfDataPrologue::entry_offset");
    int count = int_in(reading, start, "PerfDataPrologue::num_entries");
    for (int i = 0; i < MIN(count, MAX_COUNTERS); i++) {
        g_autofree char *found = memory_string(
            &reading->memory, entry + int_in(reading, entry, "PerfDataEntry::name_offset"));
        if (strcmp(found, name) == 0)
            return entry + int_in(reading, entry, "PerfDataEntry::data_offset");
        entry += int_in(reading, entry, "PerfDataEntry::entry_length");
    }
    return 0;
}

static void read_frame_layout(struct reading *reading, struct jvm_abi *abi)
{
    uint64_t interpreter = pointer_in(reading, 0, "AbstractInterpreter::_code");
    abi->interpreter_begin = pointer_in(reading, interpreter, "StubQueue::_stub_buffer");
    abi->interpreter_end =
        abi->interpreter_begin + int_in(reading, interpreter, "StubQueue::_buffer_limit");
    abi->call_stub_return = pointer_in(reading, 0, "StubRoutines::_call_stub_return_address");
    if (has(reading, "StubRoutines::_cont_returnBarrier"))
        abi->return_barrier = pointer_in(reading, 0, "StubRoutines::_cont_returnBarrier");
    abi->unloaded_classes = find_counter(reading, "java.cls.unloadedClasses");
    read_code_heaps(reading, abi);

    abi->heap_block_size = get(reading, "HeapBlock");
    abi->heap_block_used =
        get(reading, "HeapBlock::_header") + get(reading, "HeapBlock::Header::_used");
    abi->blob_frame_size = get(reading, "CodeBlob::_frame_size");
    abi->nmethod_compile_id = get(reading, "nmethod::_compile_id");
    abi->nmethod_original_pc = get(reading, "nmethod::_orig_pc_offset");
    abi->deopt_is_offset = !has(reading, "CompiledMethod::_deopt_handler_begin");
    abi->nmethod_deopt[0] = get(reading, "CompiledMethod::_deopt_handler_begin|"
                                         "nmethod::_deopt_handler_entry_offset|"
                                         "nmethod::_deopt_handler_offset|"
                                         "nmethod::_deoptimize_offset");
    /* JDK 26 has no second handler, for calls through method handles. */
    abi->nmethod_deopt[1] = get(reading, "CompiledMethod::_deopt_mh_handler_begin|"
                                         "nmethod::_deopt_mh_handler_offset|"
                                         "nmethod::_deoptimize_mh_offset|"
                                         "nmethod::_deopt_handler_entry_offset");
    uint64_t anchor = get(reading, "JavaCallWrapper::_anchor");
    abi->anchor_sp = anchor + get(reading, "JavaFrameAnchor::_last_Java_sp");
    abi->anchor_pc = anchor + get(reading, "JavaFrameAnchor::_last_Java_pc");
    abi->anchor_fp = anchor + get(reading, "JavaFrameAnchor::_last_Java_fp");
    if (has(reading, "JavaThread::_anchor")) {
        abi->thread_sp = get(reading, "JavaThread::_anchor") + abi->anchor_sp - anchor;
        abi->thread_fp = get(reading, "JavaThread::_anchor") + abi->anchor_fp - anchor;
    }
}

/* A part that one JDK points at, and another gives as an offset from `base`. */
static struct nmethod_part pointer_or_offset(struct reading *reading, const char *pointer,
                                             int64_t base, const char *offset)
{
    if (has(reading, pointer))
        return (struct nmethod_part){(int64_t)get(reading, pointer), NO_FIELD};
    return (struct nmethod_part){base, (int64_t)get(reading, offset)};
}

/* JDK 23 and 24 count from the blob's data, in 16 bits. JDK 25 moved it out of the code cache. */
static void read_metadata_layout(struct reading *reading, struct hotspot *hotspot, bool since_23)
{
    struct nmethod_part *metadata = &hotspot->metadata;
    metadata->base = optional(reading, "CodeBlob::_mutable_data");
    hotspot->metadata_in_data = NO_FIELD;
    if (metadata->base != NO_FIELD) {
        metadata->offset = (int64_t)get(reading, "CodeBlob::_relocation_size");
    } else if (since_23) {
        metadata->offset = (int64_t)get(reading, "CodeBlob::_data_offset");
        hotspot->metadata_in_data = (int64_t)get(reading, "nmethod::_metadata_offset");
    } else {
        metadata->offset = (int64_t)get(reading, "nmethod::_metadata_offset");
    }
}

static void read_nmethod_layout(struct reading *reading, struct hotspot *hotspot)
{
    hotspot->blob_name = get(reading, "CodeBlob::_name");
    hotspot->nmethod_method = get(reading, "nmethod::_method|CompiledMethod::_method");
    hotspot->code =
        pointer_or_offset(reading, "CodeBlob::_code_begin", NO_FIELD, "CodeBlob::_code_offset");

    /* From JDK 23 on, debug information lies outside the code cache. */
    int64_t data = optional(reading, "nmethod::_immutable_data");
    bool outside = data != NO_FIELD;
    hotspot->pc_descs =
        (struct nmethod_part){data, (int64_t)get(reading, "nmethod::_scopes_pcs_offset")};
    hotspot->pc_descs_end = (struct nmethod_part){
        data, (int64_t)get(reading, outside ? "nmethod::_scopes_data_offset"
                                            : "nmethod::_dependencies_offset")};
    hotspot->scopes = pointer_or_offset(reading, "CompiledMethod::_scopes_data_begin", data,
                                        "nmethod::_scopes_data_offset");
    read_metadata_layout(reading, hotspot, outside);

    hotspot->pc_desc_size = get(reading, "PcDesc");
    hotspot->pc_desc_pc = get(reading, "PcDesc::_pc_offset");
    hotspot->pc_desc_scope = get(reading, "PcDesc::_scope_decode_offset");
}

static void read_class_layout(struct reading *reading, struct hotspot *hotspot, bool jdk_8)
{
    hotspot->method_const = get(reading, "Method::_constMethod");
    hotspot->method_access_flags = get(reading, "Method::_access_flags");
    bool flags_moved = has(reading, "ConstMethod::_flags._flags");
    hotspot->hidden_bit = flags_moved ? HIDDEN_IN_CONST_METHOD : HIDDEN_IN_METHOD;
    hotspot->method_hidden = flags_moved ? NO_FIELD
                             : jdk_8     ? (int64_t)get(reading, "Method::_intrinsic_id") + 1
                                         : (int64_t)get(reading, "Method::_flags");

    hotspot->const_size = get(reading, "ConstMethod");
    hotspot->const_words = get(reading, "ConstMethod::_constMethod_size");
    hotspot->const_pool = get(reading, "ConstMethod::_constants");
    hotspot->const_flags = get(reading, "ConstMethod::_flags._flags|ConstMethod::_flags");
    hotspot->const_code_size = get(reading, "ConstMethod::_code_size");
    hotspot->const_name = get(reading, "ConstMethod::_name_index");

    hotspot->pool_size = get(reading, "ConstantPool");
    hotspot->pool_holder = get(reading, "ConstantPool::_pool_holder");
    hotspot->pool_source_file = optional(reading, "ConstantPool::_source_file_name_index");
    hotspot->class_source_file =
        hotspot->pool_source_file != NO_FIELD
            ? NO_FIELD
            : (int64_t)get(reading, "InstanceKlass::_source_file_name_index");
    hotspot->class_name = get(reading, "Klass::_name");
    hotspot->symbol_length = get(reading, "Symbol::_length");
    hotspot->symbol_body = get(reading, "Symbol::_body");
}

bool hotspot_read(struct hotspot *hotspot, const struct proc *proc, const GPtrArray *mappings,
                  struct vm_tables **kept, GError **error)
{
    *hotspot = (struct hotspot){0};
    g_autoptr(Library) libjvm = library_find(proc, mappings, "libjvm.so", error);
    g_autoptr(VmTables) tables = libjvm ? vm_tables_read(proc->pid, libjvm, error) : NULL;
    if (!tables)
        return false;
    struct reading reading = {tables, {.pid = proc->pid}};

    /* JDK 8's HotSpot has version numbers of its own: it calls itself 25. */
    bool jdk_8 = has(&reading, "CodeCache::_heap");
    int major = jdk_8 ? 8 : int_in(&reading, 0, "Abstract_VM_Version::_vm_major_version");
    g_autofree char *release = memory_string(
        &reading.memory, pointer_in(&reading, 0, "Abstract_VM_Version::_s_vm_release"));
    g_autofree char *version = g_strdup_printf(jdk_8 ? "8 (HotSpot %s)" : "%s", release);
    hotspot->version = reading.memory.failed ? NULL : g_intern_string(version);
    hotspot->number_bias = major >= FIRST_JDK_WITH_BIAS;
    hotspot->abi.bcp_slot = jdk_8 ? BCP_SLOT_IN_JDK_8 : BCP_SLOT;

    read_frame_layout(&reading, &hotspot->abi);
    read_nmethod_layout(&reading, hotspot);
    read_class_layout(&reading, hotspot, jdk_8);
    if (vm_tables_check(tables, error) &&
        (!reading.memory.failed || fail(error, "HotSpot's tables point at nothing"))) {
        if (kept)
            *kept = g_steal_pointer(&tables);
        return true;
    }
    hotspot->abi = (struct jvm_abi){0};
    return false;
}
