#include "user/jvm/native.h"

struct native_names {
    GMutex lock;
    GArray *functions; /* of struct native_frame */
};

struct native_names *native_names_new(void)
{
    struct native_names *names = g_new0(struct native_names, 1);
    g_mutex_init(&names->lock);
    names->functions = g_array_new(FALSE, FALSE, sizeof(struct native_frame));
    return names;
}

void native_names_free(struct native_names *names)
{
    g_array_unref(names->functions);
    g_mutex_clear(&names->lock);
    g_free(names);
}

uint32_t native_names_add(struct native_names *names, const char *function, const char *library)
{
    struct native_frame frame = {g_intern_string(function), g_intern_string(library)};
    g_mutex_lock(&names->lock);
    uint32_t number = g_array_append_val(names->functions, frame)->len - 1;
    g_mutex_unlock(&names->lock);
    return number;
}

void native_names_add_frames(struct native_names *names, uint32_t entry, uint32_t stub,
                             struct stack *stack)
{
    const uint32_t numbers[] = {entry, stub};
    g_mutex_lock(&names->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (numbers[i] < names->functions->len)
            g_array_append_val(stack->native,
                               g_array_index(names->functions, struct native_frame, numbers[i]));
    g_mutex_unlock(&names->lock);
}
