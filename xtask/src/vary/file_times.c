/* A preloaded library that reports BUILD_CLOCK as the time of every file that was modified after BUILD_START.
 * The kernel stamps files with the real time, so two archives of generated files would otherwise always differ. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>

#define REPLACE_TIMES(modified, accessed, changed)                               \
    if (modified.tv_sec >= atoll(start)) {                                       \
        modified.tv_sec = atoll(clock);                                          \
        modified.tv_nsec = 0;                                                    \
    }                                                                            \
    accessed = changed = modified;
#define STAT_TIMES REPLACE_TIMES(status->st_mtim, status->st_atim, status->st_ctim)
#define STATX_TIMES REPLACE_TIMES(status->stx_mtime, status->stx_atime, status->stx_ctime)

#define WRAP(name, parameters, arguments, replace_times)                         \
    int name parameters {                                                        \
        int result = ((int(*) parameters)dlsym(RTLD_NEXT, #name))arguments;      \
        const char *start = getenv("BUILD_START"), *clock = getenv("BUILD_CLOCK"); \
        if (result == 0 && start && clock) {                                     \
            replace_times                                                        \
        }                                                                        \
        return result;                                                           \
    }

#define WRAP_FAMILY(bits)                                                                            \
    WRAP(stat##bits, (const char *path, struct stat##bits *status), (path, status), STAT_TIMES)      \
    WRAP(lstat##bits, (const char *path, struct stat##bits *status), (path, status), STAT_TIMES)     \
    WRAP(fstat##bits, (int descriptor, struct stat##bits *status), (descriptor, status), STAT_TIMES) \
    WRAP(fstatat##bits, (int directory, const char *path, struct stat##bits *status, int flags),     \
         (directory, path, status, flags), STAT_TIMES)

WRAP_FAMILY()
WRAP_FAMILY(64)
WRAP(statx, (int directory, const char *path, int flags, unsigned mask, struct statx *status),
     (directory, path, flags, mask, status), STATX_TIMES)
