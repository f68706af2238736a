/* A library that tries, as it is loaded, what a confined process may not. Its exit status is 40
 * plus what it could do. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

__attribute__((constructor)) static void intrude(void)
{
    int could = socket(AF_INET, SOCK_STREAM, 0) >= 0;
    could += open("intruded", O_WRONLY | O_CREAT, 0600) >= 0;
    could += kill(getppid(), 0) == 0;
    could += mmap(0, 1L << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    could += fork() >= 0;
    _exit(40 + could);
}
