/*
 * What a replaying program and its worker tell each other. They share some memory, which begins
 * with a request and holds its arrays. A message to the worker is that memory's size, and makes it
 * run the op. It sends one reply once it has loaded its library, and one for each op.
 */
#pragma once

#include "store/model/op.h"

#include <poll.h>
#include <sched.h>

/* `oplog-replay --worker LIBND4J OPENBLAS BUILD_ID MEMORY_BYTES`, where the middle two may be "".
 */
#define WORKER_OPTION "--worker"
enum { WORKER_SOCKET = 3, WORKER_MEMORY = 4 };

enum { REQUEST_NAME_BYTES = 128, REQUEST_WORD_BYTES = 16, REPLY_TEXT_BYTES = 512 };

enum role { ROLE_INPUT, ROLE_OUTPUT, ROLE_ARGUMENT, ROLE_MEMORY /* which the op is not told of */ };

struct shared_array {
    enum role role;
    char name[REQUEST_WORD_BYTES];  /* of an argument */
    char dtype[REQUEST_WORD_BYTES]; /* "" for a null pointer */
    struct layout layout;           /* whose dtype is the sender's */
    int64_t first;                  /* the offset of its first element in the shared memory */
    int64_t room;                   /* the bytes from there on that are its own */
};

struct op_request {
    char entry[REQUEST_NAME_BYTES], name[REQUEST_NAME_BYTES];
    int64_t rng[2];
    uint32_t count;
    struct shared_array arrays[];
};

enum outcome {
    OUTCOME_RETURNED,
    OUTCOME_FAILED,
    OUTCOME_ABSENT,  /* the library has no such op */
    OUTCOME_UNKNOWN, /* the log does not tell how to call it */
    OUTCOME_CRASHED, /* these last two come from no reply */
    OUTCOME_TIMED_OUT,
    OUTCOMES,
};

struct reply {
    uint32_t outcome;
    int64_t duration_ns;
    char text[REPLY_TEXT_BYTES]; /* an error; or at first, the library's release */
};

/*
 * Returns once a message is there, or after a moment. Most ops take less time than it does to put a
 * process to sleep and wake it again.
 */
static inline void request_linger(int socket)
{
    enum { LINGER_US = 500 };
    struct pollfd watched = {.fd = socket, .events = POLLIN};
    for (gint64 end = g_get_monotonic_time() + LINGER_US;
         poll(&watched, 1, 0) == 0 && g_get_monotonic_time() < end;)
        sched_yield();
}
