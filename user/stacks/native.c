#include "user/stacks/native.h"

#include "bpf/events.h"

struct native_names {
    GMutex lock;
    GArray *stubs; /* of struct native_frame */
    struct native_frame entries[MAX_ENTRIES];
};

struct native_names *native_names_new(void)
{
    struct native_names *names = g_new0(struct native_names, 1);
    g_mutex_init(&names->lock);
    names->stubs = g_array_new(FALSE, FALSE, sizeof(struct native_frame));
    return names;
}

void native_names_free(struct native_names *names)
{
    g_array_unref(names->stubs);
    g_mutex_clear(&names->lock);
    g_free(names);
}

uint32_t native_names_add_stub(struct native_names *names, const char *function,
                               const char *library)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names->lock);
    struct native_frame frame = {g_intern_string(function), g_intern_string(library)};
    g_array_append_val(names->stubs, frame);
    return names->stubs->len - 1;
}

void native_names_set_entry(struct native_names *names, uint32_t row, const char *function,
                            const char *library)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names->lock);
    names->entries[row] =
        (struct native_frame){g_intern_string(function), g_intern_string(library)};
}

void native_names_add_frames(struct native_names *names, uint32_t entry, uint32_t stub,
                             struct stack *stack)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names->lock);
    if (entry < MAX_ENTRIES && names->entries[entry].function)
        g_array_append_val(stack->native, names->entries[entry]);
    if (stub < names->stubs->len)
        g_array_append_val(stack->native, g_array_index(names->stubs, struct native_frame, stub));
}
