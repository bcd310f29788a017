#include "target.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

/* An input may rightly ask for much memory; then the allocation fails. */
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=160:quarantine_size_mb=32";
}

const char *target_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int fd;
    if (!*path) {
        fd = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    require(ftruncate(fd, (off_t)size) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);
    return path;
}
