#include "indexer/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The C library's setgroups() would change every thread. */
bool rights_assume(const struct rights *rights)
{
    const GArray *groups = rights->groups;
    bool grouped =
        syscall(SYS_setgroups, groups ? groups->len : 0, groups ? groups->data : NULL) == 0;
    setfsgid(rights->gid);
    setfsuid(rights->uid);
    /* These two report no errors, but -1 asks for the id in force. */
    return grouped && (gid_t)setfsgid(-1) == rights->gid && (uid_t)setfsuid(-1) == rights->uid;
}

static int open_in(int root, const char *path, int flags)
{
    flags |= O_CLOEXEC | (flags & O_PATH ? 0 : O_NONBLOCK | O_NOCTTY);
    struct open_how how = {.flags = flags, .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    return root < 0 ? open(path, flags) : (int)syscall(SYS_openat2, root, path, &how, sizeof how);
}

int rights_open(const struct rights *rights, const char *path, int flags)
{
    if (!rights || geteuid() != 0)
        return open_in(rights ? rights->root : -1, path, flags);

    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    g_array_set_size(groups, getgroups(0, NULL));
    if (getgroups((int)groups->len, (gid_t *)groups->data) < 0)
        return -1;
    const struct rights own = {-1, setfsuid(-1), setfsgid(-1), groups};
    errno = EPERM;
    int fd = rights_assume(rights) ? open_in(rights->root, path, flags) : -1, cause = errno;
    rights_assume(&own);
    errno = cause;
    return fd;
}
