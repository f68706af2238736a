#include "replay/worker/serve.h"

#include "base/cli.h"
#include "replay/worker/call.h"
#include "replay/worker/sandbox.h"

#include <sys/mman.h>
#include <sys/socket.h>

enum { LIBND4J, OPENBLAS, BUILD_ID, MEMORY_BYTES, WORDS };

static void send_reply(const struct reply *reply)
{
    send(WORKER_SOCKET, reply, sizeof *reply, MSG_NOSIGNAL);
}

static struct reply run(struct libnd4j *library, uint8_t *memory)
{
    g_auto(Call) call = call_from_request(library, memory);
    const struct entry *entry = entries_find(library->entries, g_intern_string(call.request->entry),
                                             library->release->convention);
    if (!entry)
        call.reply.outcome = OUTCOME_UNKNOWN;
    else if (entry->spec.kind == ENTRY_CUSTOM)
        call_custom_op(&call);
    else if (entry->spec.kind == ENTRY_PLAIN)
        call_plain_op(&call, entry);
    else
        call_by_table(&call, entry);
    return call.reply;
}

static int serve(struct libnd4j *library)
{
    uint8_t *memory = NULL;
    for (int64_t bytes, mapped = 0; recv(WORKER_SOCKET, &bytes, sizeof bytes, 0) == sizeof bytes;
         mapped = bytes) {
        if (bytes != mapped && memory)
            munmap(memory, mapped);
        if (bytes != mapped)
            memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_MEMORY, 0);
        if (memory == MAP_FAILED)
            return EXIT_UNUSABLE;
        struct reply reply = run(library, memory);
        send_reply(&reply);
        request_linger(WORKER_SOCKET);
    }
    return EXIT_SUCCESS;
}

int worker_serve(char **words)
{
    if (g_strv_length(words) != WORDS)
        return EXIT_UNUSABLE;
    g_autoptr(GError) error = NULL;
    struct libnd4j library;
    bool is_ready =
        sandbox_enter(g_ascii_strtoll(words[MEMORY_BYTES], NULL, 10), &error) &&
        libnd4j_load(&library, words[LIBND4J], words[OPENBLAS], words[BUILD_ID], &error);
    struct reply reply = {.outcome = is_ready ? OUTCOME_RETURNED : OUTCOME_FAILED};
    g_strlcpy(reply.text, is_ready ? library.release->name : error->message, sizeof reply.text);
    send_reply(&reply);
    /* libnd4j's destructors wait for its threads. */
    _exit(is_ready ? serve(&library) : EXIT_UNUSABLE);
}
