#include "base/memory.h"

#include "base/cli.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *program_name;

void memory_watch(const char *program)
{
    program_name = program;
}

void memory_reuse(int largest_block, int kept_bytes)
{
    mallopt(M_MMAP_THRESHOLD, largest_block);
    mallopt(M_TRIM_THRESHOLD, kept_bytes);
}

#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)

void *memory_try(size_t bytes)
{
    return malloc(bytes);
}

#else

/* The definition that this file's hides. */
#define WRAPPED(function)                                                                          \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = dlsym(RTLD_NEXT, #function);                                                   \
        (typeof(&(function)))atomic_load(&found);                                                  \
    })

/* It allocates nothing. Of several threads that come here, one speaks. */
static void give_up(const char *message)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&said))
        pause();
    const char *name = program_name ?: program_invocation_short_name;
    struct iovec line[] = {{(char *)name, strlen(name)}, {(char *)message, strlen(message)}};
    writev(STDERR_FILENO, line, G_N_ELEMENTS(line));
    _exit(EXIT_UNUSABLE);
}

static void *checked(void *memory, bool was_wanted)
{
    if (!memory && was_wanted)
        give_up(": " OUT_OF_MEMORY "; " OUT_OF_MEMORY_ADVICE "\n");
    return memory;
}

void *memory_try(size_t bytes)
{
    return WRAPPED(malloc)(bytes);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t bytes)
{
    return checked(memory_try(bytes), bytes);
}

void *calloc(size_t count, size_t bytes)
{
    return checked(WRAPPED(calloc)(count, bytes), count && bytes);
}

void *realloc(void *memory, size_t bytes)
{
    return checked(WRAPPED(realloc)(memory, bytes), bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    int code = WRAPPED(posix_memalign)(memory, alignment, bytes);
    checked(NULL, code == ENOMEM);
    return code;
}

/* A stack that cannot be mapped and a limit on threads give the same code. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *data)
{
    int code = WRAPPED(pthread_create)(thread, attributes, run, data);
    if (code == EAGAIN)
        give_up(": " OUT_OF_MEMORY ", or of threads; raise the limit (ulimit -v or -u)\n");
    return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
