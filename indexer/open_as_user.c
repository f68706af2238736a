#include "indexer/open_as_user.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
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

int open_as_user(const struct rights *rights, const char *path, int flags)
{
    if (!rights || geteuid() != 0)
        return open_in(rights ? rights->root : -1, path, flags);

    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    g_array_set_size(groups, getgroups(0, NULL));
    if (getgroups((int)groups->len, (gid_t *)groups->data) < 0)
        return -1;
    const struct rights own = {
        .root = -1, .uid = setfsuid(-1), .gid = setfsgid(-1), .groups = groups};
    errno = EPERM;
    int fd = rights_assume(rights) ? open_in(rights->root, path, flags) : -1, cause = errno;
    rights_assume(&own);
    errno = cause;
    return fd;
}

static bool is_same_file(const struct rights *rights, const char *path)
{
    struct rights here = *rights;
    here.root = -1;
    auto_close int theirs = open_as_user(rights, path, O_PATH);
    auto_close int ours = open_as_user(&here, path, O_PATH);
    struct stat a, b;
    if (theirs < 0 || ours < 0)
        return theirs < 0 && ours < 0;
    return fstat(theirs, &a) == 0 && fstat(ours, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Under another "/", even a folder that both have may hold links that lead elsewhere for each. */
bool rights_share_path(const struct rights *rights, const char *path)
{
    return rights->root < 0 || (is_same_file(rights, "/") && is_same_file(rights, path));
}
