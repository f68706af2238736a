#include "base/control.h"

#include "base/fd.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { MAX_MESSAGE_BYTES = 16 << 20 };

#define LARGEST_COUNT 0x1p53

/* The name is abstract: it has no file, and goes away with the socket. */
static int open_socket(const char *name, int (*join)(int, __CONST_SOCKADDR_ARG, socklen_t))
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path + 1, name, sizeof address.sun_path - 1);
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
    auto_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && join(fd, &address, size) == 0 ? g_steal_fd(&fd) : -1;
}

int control_listen(char **name, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    *name = g_strconcat("oplog-", unique, NULL);
    auto_close int fd = open_socket(*name, bind);
    if (fd >= 0 && listen(fd, SOMAXCONN) == 0)
        return g_steal_fd(&fd);
    error_set_errno(error, "cannot make a socket for the recorder");
    return -1;
}

static bool is_trusted(int socket, uid_t user)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == 0 || peer.uid == user);
}

int control_accept(int listener)
{
    auto_close int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    return is_trusted(fd, geteuid()) ? g_steal_fd(&fd) : -1;
}

/* The name shows in ps, and anyone can take it once its owner has died. */
int control_connect(const char *name, uid_t user, GError **error)
{
    auto_close int fd = open_socket(name, connect);
    if (fd < 0)
        error_set_errno(error, "cannot reach the program that started this recorder");
    else if (!is_trusted(fd, user))
        error_set(error,
                  "the socket %s is another user's, and not that of the program that "
                  "started this recorder",
                  name);
    else
        return g_steal_fd(&fd);
    return -1;
}

struct fd_message {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
};

static void fd_message_init(struct fd_message *message)
{
    *message = (struct fd_message){
        .data = {&message->byte, 1},
        .header = {.msg_iov = &message->data,
                   .msg_iovlen = 1,
                   .msg_control = message->rights,
                   .msg_controllen = sizeof message->rights},
    };
}

bool control_send_fd(int socket, int fd)
{
    struct fd_message message;
    fd_message_init(&message);
    struct cmsghdr rights = {CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
    memcpy(message.rights, &rights, sizeof rights);
    memcpy(message.rights + CMSG_LEN(0), &fd, sizeof fd);
    return sendmsg(socket, &message.header, MSG_NOSIGNAL) == 1;
}

int control_receive_fd(int socket)
{
    struct fd_message message;
    fd_message_init(&message);
    int fd = -1;
    if (recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC) == 1 && CMSG_FIRSTHDR(&message.header))
        memcpy(&fd, message.rights + CMSG_LEN(0), sizeof fd);
    return fd;
}

bool control_send(int socket, const cJSON *message)
{
    g_autofree char *json = cJSON_PrintUnformatted(message);
    g_autofree char *line = g_strconcat(json, "\n", NULL);
    for (const char *rest = line; *rest;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest, strlen(rest), MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        rest += sent;
    }
    return true;
}

bool control_send_number(int socket, const char *name, int number)
{
    g_autoptr(cJSON) message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, name, number);
    return control_send(socket, message);
}

/* A byte at a time, so that poll() still sees whatever follows the line. */
cJSON *control_receive(int socket)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (char byte;
         line->len < MAX_MESSAGE_BYTES && TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;
         g_string_append_c(line, byte))
        if (byte == '\n')
            return cJSON_Parse(line->str);
    return NULL;
}

int control_number(const cJSON *message, const char *name)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(message, name);
    return cJSON_IsNumber(member) ? member->valueint : -1;
}

int64_t control_count(const cJSON *message, const char *name)
{
    double count = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(message, name));
    return count >= 0 && count <= LARGEST_COUNT ? (int64_t)count : -1;
}

const char *control_text(const cJSON *message, const char *name)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(message, name));
}

void control_add_count(cJSON *message, const char *name, int64_t count)
{
    cJSON_AddNumberToObject(message, name, (double)count);
}
