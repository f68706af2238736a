#include "user/jvm/vm_tables.h"

#include "user/process/memory.h"

enum { MAX_ROWS = 10000 };

struct vm_tables {
    GHashTable *values;
    const char *first_missing;
};

struct reading {
    const struct library *libjvm;
    struct memory memory;
};

/* The variables are filled in as libjvm loads, so they are read from the process. */
static uint64_t variable(struct reading *reading, const char *name)
{
    const struct symbol *symbol = library_symbol(reading->libjvm, name);
    return memory_pointer(&reading->memory, symbol ? symbol->address : 0);
}

static void read_fields(struct reading *reading, GHashTable *values)
{
    struct memory *memory = &reading->memory;
    uint64_t row = variable(reading, "gHotSpotVMStructs"),
             stride = variable(reading, "gHotSpotVMStructEntryArrayStride"),
             type_name = variable(reading, "gHotSpotVMStructEntryTypeNameOffset"),
             field_name = variable(reading, "gHotSpotVMStructEntryFieldNameOffset"),
             is_static = variable(reading, "gHotSpotVMStructEntryIsStaticOffset"),
             offset = variable(reading, "gHotSpotVMStructEntryOffsetOffset"),
             address = variable(reading, "gHotSpotVMStructEntryAddressOffset"), name;
    for (int i = 0; i < MAX_ROWS && (name = memory_pointer(memory, row + type_name));
         i++, row += stride) {
        g_autofree char *type = memory_string(memory, name);
        g_autofree char *field = memory_string(memory, memory_pointer(memory, row + field_name));
        uint64_t value = memory_pointer(
            memory, row + (memory_int32(memory, row + is_static) ? address : offset));
        g_hash_table_insert(values, g_strconcat(type, "::", field, NULL), GSIZE_TO_POINTER(value));
    }
}

static void read_sizes(struct reading *reading, GHashTable *values)
{
    struct memory *memory = &reading->memory;
    uint64_t row = variable(reading, "gHotSpotVMTypes"),
             stride = variable(reading, "gHotSpotVMTypeEntryArrayStride"),
             type_name = variable(reading, "gHotSpotVMTypeEntryTypeNameOffset"),
             size = variable(reading, "gHotSpotVMTypeEntrySizeOffset"), name;
    for (int i = 0; i < MAX_ROWS && (name = memory_pointer(memory, row + type_name));
         i++, row += stride)
        g_hash_table_insert(values, memory_string(memory, name),
                            GSIZE_TO_POINTER(memory_pointer(memory, row + size)));
}

static void read_constants(struct reading *reading, GHashTable *values)
{
    struct memory *memory = &reading->memory;
    uint64_t row = variable(reading, "gHotSpotVMIntConstants"),
             stride = variable(reading, "gHotSpotVMIntConstantEntryArrayStride"),
             constant_name = variable(reading, "gHotSpotVMIntConstantEntryNameOffset"),
             value = variable(reading, "gHotSpotVMIntConstantEntryValueOffset"), name;
    for (int i = 0; i < MAX_ROWS && (name = memory_pointer(memory, row + constant_name));
         i++, row += stride)
        g_hash_table_insert(values, memory_string(memory, name),
                            GSIZE_TO_POINTER(memory_int32(memory, row + value)));
}

struct vm_tables *vm_tables_read(pid_t pid, const struct library *libjvm, GError **error)
{
    if (!library_symbol(libjvm, "gHotSpotVMStructs")) {
        error_set(error, "its JVM does not export HotSpot's tables");
        return NULL;
    }
    g_autoptr(VmTables) tables = g_new0(struct vm_tables, 1);
    tables->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) pages = memory_pages_new();
    struct reading reading = {libjvm, {.pid = pid, .pages = pages}};
    read_fields(&reading, tables->values);
    read_sizes(&reading, tables->values);
    if (!reading.memory.failed) {
        /* Stacks need none of these. */
        read_constants(&reading, tables->values);
        return g_steal_pointer(&tables);
    }
    error_set(error, "HotSpot's tables cannot be read");
    return NULL;
}

void vm_tables_free(struct vm_tables *tables)
{
    g_hash_table_unref(tables->values);
    g_free(tables);
}

static bool find(const struct vm_tables *tables, const char *names, gpointer *value)
{
    g_auto(GStrv) choices = g_strsplit(names, "|", -1);
    for (char **name = choices; *name; name++)
        if (g_hash_table_lookup_extended(tables->values, *name, NULL, value))
            return true;
    return false;
}

bool vm_tables_has(const struct vm_tables *tables, const char *names)
{
    return find(tables, names, NULL);
}

uint64_t vm_tables_get(struct vm_tables *tables, const char *names)
{
    gpointer value = NULL;
    if (!find(tables, names, &value) && !tables->first_missing)
        tables->first_missing = names;
    return GPOINTER_TO_SIZE(value);
}

bool vm_tables_check(const struct vm_tables *tables, GError **error)
{
    return !tables->first_missing ||
           fail(error, "its JDK is not one that oplog knows: it lacks %s", tables->first_missing);
}
