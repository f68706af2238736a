#include "user/scopes/heap_layout.h"

#include "user/process/memory.h"

enum { MAX_FLAGS = 10000, MAX_SHIFT = 32 };

static const struct {
    const char *flag, *name;
} concurrent_collectors[] = {{"UseZGC", "ZGC"}, {"UseShenandoahGC", "Shenandoah"}};

struct reading {
    struct vm_tables *tables;
    struct memory memory;
    GHashTable *flags; /* the addresses of their values, by name */
};

static uint64_t get(struct reading *reading, const char *names)
{
    return vm_tables_get(reading->tables, names);
}

static uint64_t static_value(struct reading *reading, const char *names, size_t size)
{
    return memory_uint(&reading->memory, get(reading, names), size);
}

static void read_flags(struct reading *reading)
{
    struct memory *memory = &reading->memory;
    uint64_t row = static_value(reading, "JVMFlag::flags|Flag::flags", sizeof row),
             count = static_value(reading, "JVMFlag::numFlags|Flag::numFlags", sizeof count),
             stride = get(reading, "JVMFlag|Flag"),
             name = get(reading, "JVMFlag::_name|Flag::_name"),
             address = get(reading, "JVMFlag::_addr|Flag::_addr"), text;
    for (uint64_t i = 0; i < MIN(count, MAX_FLAGS) && (text = memory_pointer(memory, row + name));
         i++, row += stride)
        g_hash_table_insert(reading->flags, memory_string(memory, text),
                            GSIZE_TO_POINTER(memory_pointer(memory, row + address)));
}

static bool is_on(struct reading *reading, const char *flag)
{
    gpointer address = g_hash_table_lookup(reading->flags, flag);
    return address && memory_uint(&reading->memory, GPOINTER_TO_SIZE(address), 1);
}

static void read_references(struct reading *reading, struct heap_layout *layout)
{
    layout->abi.compressed = is_on(reading, "UseCompressedOops");
    layout->abi.base = static_value(reading,
                                    "CompressedOops::_base|CompressedOops::_narrow_oop._base|"
                                    "Universe::_narrow_oop._base",
                                    sizeof(uint64_t));
    layout->abi.shift = static_value(reading,
                                     "CompressedOops::_shift|CompressedOops::_narrow_oop._shift|"
                                     "Universe::_narrow_oop._shift",
                                     sizeof(int32_t)) %
                        MAX_SHIFT;
    layout->compact_headers = is_on(reading, "UseCompactObjectHeaders");
    layout->compressed_classes = is_on(reading, "UseCompressedClassPointers");
    layout->class_base =
        static_value(reading,
                     "CompressedKlassPointers::_base|CompressedKlassPointers::_narrow_klass._base|"
                     "Universe::_narrow_klass._base",
                     sizeof(uint64_t));
    layout->class_shift =
        static_value(reading,
                     "CompressedKlassPointers::_shift|"
                     "CompressedKlassPointers::_narrow_klass._shift|Universe::_narrow_klass._shift",
                     sizeof(int32_t)) %
        MAX_SHIFT;
}

static void read_collector(struct reading *reading, struct heap_layout *layout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(concurrent_collectors); i++)
        if (is_on(reading, concurrent_collectors[i].flag))
            layout->concurrent_collector = concurrent_collectors[i].name;
    if (layout->concurrent_collector)
        return;
    uint64_t flag = get(reading, "CollectedHeap::_is_stw_gc_active|CollectedHeap::_is_gc_active");
    layout->abi.collector = static_value(reading, "Universe::_collectedHeap", sizeof flag) + flag;
    layout->abi.collections = get(reading, "CollectedHeap::_total_collections") - flag;
}

static void read_classes(struct reading *reading, struct heap_layout *layout)
{
    layout->class_super = get(reading, "Klass::_super");
    layout->class_layout_helper = get(reading, "Klass::_layout_helper");
    layout->class_pool = get(reading, "InstanceKlass::_constants");
    layout->class_fields = get(reading, "InstanceKlass::_fieldinfo_stream|InstanceKlass::_fields");
    layout->class_field_count = vm_tables_has(reading->tables, "InstanceKlass::_fieldinfo_stream")
                                    ? NO_FIELD
                                    : (int64_t)get(reading, "InstanceKlass::_java_fields_count");
    layout->const_max_locals = get(reading, "ConstMethod::_max_locals");
    layout->compressed_location = get(reading, "Location::narrowoop");
    layout->nmethod_objects = get(reading, "nmethod::_oops_offset|CodeBlob::_data_offset");
}

bool heap_layout_read(struct heap_layout *layout, pid_t pid, const struct hotspot *vm,
                      struct vm_tables *tables, GError **error)
{
    *layout = (struct heap_layout){.vm = *vm};
    g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) pages = memory_pages_new();
    struct reading reading = {tables, {.pid = pid, .pages = pages}, flags};
    read_flags(&reading);
    read_references(&reading, layout);
    read_collector(&reading, layout);
    read_classes(&reading, layout);
    return vm_tables_check(tables, error) &&
           (!reading.memory.failed || fail(error, "HotSpot's tables point at nothing")) &&
           (layout->abi.collections <= COLLECTOR_BYTES - sizeof(uint32_t) ||
            fail(error, "its collector is not laid out as oplog expects"));
}
