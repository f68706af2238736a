#include "replay/worker.h"

#include "base/fd.h"
#include "base/units.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define LOAD_TIMEOUT_NS (60 * NS_PER_S)
enum { LEAST_MEMORY = 1 << 20 };

struct worker {
    struct native_library *library;
    int threads;
    int64_t memory_limit;
    GPid pid; /* 0 while there is none */
    int socket, memory_file;
    uint8_t *memory;
    int64_t bytes;
};

struct worker *worker_new(struct native_library *library, int threads, int64_t memory_limit)
{
    struct worker worker = {library, threads, memory_limit, .socket = -1,
                            .memory_file = memfd_create("oplog-replay", MFD_CLOEXEC)};
    return g_memdup2(&worker, sizeof worker);
}

/* Returns its wait status. */
static int stop(struct worker *worker)
{
    int status = 0;
    if (worker->pid && kill(worker->pid, SIGKILL) == 0)
        waitpid(worker->pid, &status, 0);
    worker->pid = 0;
    fd_clear(&worker->socket);
    return status;
}

void worker_free(struct worker *worker)
{
    stop(worker);
    if (worker->memory)
        munmap(worker->memory, worker->bytes);
    fd_clear(&worker->memory_file);
    g_free(worker);
}

static struct reply await_reply(struct worker *worker, int64_t timeout_ns)
{
    struct pollfd socket = {.fd = worker->socket, .events = POLLIN};
    int ready =
        TEMP_FAILURE_RETRY(poll(&socket, 1, (int)MIN(timeout_ns / NS_PER_MS + 1, G_MAXINT)));
    struct reply reply;
    if (ready > 0 && recv(worker->socket, &reply, sizeof reply, 0) == sizeof reply &&
        reply.outcome < OUTCOME_CRASHED) {
        reply.text[sizeof reply.text - 1] = '\0';
        return reply;
    }
    int status = stop(worker);
    reply = (struct reply){.outcome = ready ? OUTCOME_CRASHED : OUTCOME_TIMED_OUT,
                           .duration_ns = timeout_ns};
    if (ready && WIFSIGNALED(status))
        g_snprintf(reply.text, sizeof reply.text, "SIG%s", sigabbrev_np(WTERMSIG(status)) ?: "");
    else if (ready)
        g_snprintf(reply.text, sizeof reply.text, "exit status %d", WEXITSTATUS(status));
    return reply;
}

static bool spawn(struct worker *worker, int socket, GError **error)
{
    g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own ?: "");
    g_autofree char *program = g_build_filename(folder, "oplog-replay", NULL);
    g_autofree char *threads = g_strdup_printf("%d", worker->threads);
    g_autofree char *limit = g_strdup_printf("%" PRId64, worker->memory_limit);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", threads, TRUE);
    environment = g_environ_setenv(environment, "OPENBLAS_NUM_THREADS", threads, TRUE);
    const struct native_library *library = worker->library;
    const char *words[] = {
        program, WORKER_OPTION, library->path, library->openblas ?: "", library->build_id ?: "",
        limit,   NULL};
    /* libnd4j prints on both. */
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_pipes_and_fds(
        NULL, words, (const char *const *)environment, flags, NULL, NULL, -1, -1, -1,
        (int[]){socket, worker->memory_file}, (int[]){WORKER_SOCKET, WORKER_MEMORY}, 2,
        &worker->pid, NULL, NULL, NULL, error);
}

bool worker_start(struct worker *worker, GError **error)
{
    int ends[2];
    if (worker->pid)
        return true;
    if (worker->memory_file < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot start a process to replay ops in");
    worker->socket = ends[0];
    bool has_spawned = spawn(worker, ends[1], error);
    close(ends[1]);
    if (!has_spawned)
        return false;
    struct reply reply = await_reply(worker, LOAD_TIMEOUT_NS);
    if (reply.outcome == OUTCOME_RETURNED &&
        (worker->library->release = known_release_named(reply.text)))
        return true;
    stop(worker);
    return fail(error, "cannot load %s: %s", worker->library->given,
                reply.outcome == OUTCOME_TIMED_OUT ? "it takes too long" : reply.text);
}

uint8_t *worker_memory(struct worker *worker, int64_t bytes)
{
    if (bytes <= worker->bytes)
        return worker->memory;
    if (worker->memory)
        munmap(worker->memory, worker->bytes);
    bytes = MAX(LEAST_MEMORY, 2 * bytes);
    void *memory =
        ftruncate(worker->memory_file, bytes) == 0
            ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, worker->memory_file, 0)
            : MAP_FAILED;
    worker->bytes = memory == MAP_FAILED ? 0 : bytes;
    return worker->memory = memory == MAP_FAILED ? NULL : memory;
}

struct reply worker_run(struct worker *worker, int64_t timeout_ns)
{
    /* If it has died meanwhile, the wait for its reply says so. */
    send(worker->socket, &worker->bytes, sizeof worker->bytes, MSG_NOSIGNAL);
    request_linger(worker->socket);
    return await_reply(worker, timeout_ns);
}
