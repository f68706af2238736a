#include "user/process/memory.h"

#include <string.h>
#include <sys/uio.h>

enum { STRING_BYTES = 256, PAGE_BYTES = 4096, MOST_PAGES = 1024 };

GHashTable *memory_pages_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static bool read_afresh(pid_t pid, uint64_t address, void *to, size_t size)
{
    struct iovec local = {to, size}, remote = {GSIZE_TO_POINTER(address), size};
    return process_vm_readv(pid, &local, 1, &remote, 1, 0) == (ssize_t)size;
}

static bool read_from_page(const struct memory *memory, uint64_t address, void *to, size_t size)
{
    uint64_t start = address - address % PAGE_BYTES;
    uint8_t *page = g_hash_table_lookup(memory->pages, GSIZE_TO_POINTER(start));
    if (!page) {
        g_autofree uint8_t *fresh = g_malloc(PAGE_BYTES);
        if (!read_afresh(memory->pid, start, fresh, PAGE_BYTES))
            return false;
        page = g_steal_pointer(&fresh);
        g_hash_table_insert(memory->pages, GSIZE_TO_POINTER(start), page);
    }
    memcpy(to, page + (address - start), size);
    return true;
}

bool memory_read(struct memory *memory, uint64_t address, void *to, size_t size)
{
    bool is_kept = memory->pages && size <= PAGE_BYTES - address % PAGE_BYTES &&
                   g_hash_table_size(memory->pages) < MOST_PAGES;
    if (memory->failed || !(is_kept ? read_from_page(memory, address, to, size)
                                    : read_afresh(memory->pid, address, to, size))) {
        memset(to, 0, size);
        memory->failed = true;
    }
    return !memory->failed;
}

uint64_t memory_uint(struct memory *memory, uint64_t address, size_t size)
{
    uint64_t value = 0;
    memory_read(memory, address, &value, size);
    return value;
}

int32_t memory_int32(struct memory *memory, uint64_t address)
{
    return (int32_t)memory_uint(memory, address, sizeof(int32_t));
}

uint64_t memory_pointer(struct memory *memory, uint64_t address)
{
    return memory_uint(memory, address, sizeof(uint64_t));
}

void *memory_copy(struct memory *memory, uint64_t address, size_t size, size_t limit)
{
    if (size > limit) {
        memory->failed = true;
        size = 0;
    }
    void *copy = g_malloc0(size + 1);
    memory_read(memory, address, copy, size);
    return copy;
}

char *memory_string(struct memory *memory, uint64_t address)
{
    /* The page after the string's may not be mapped. */
    char text[STRING_BYTES] = {0};
    size_t first = MIN(sizeof text - 1, PAGE_BYTES - address % PAGE_BYTES);
    if (memory_read(memory, address, text, first) && strlen(text) == first)
        memory_read(memory, address + first, text + first, sizeof text - 1 - first);
    return g_strdup(text);
}
