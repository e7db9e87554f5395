/* The little of libpmix that is used here, as the PMIx standard has fixed it since version 3. So no header is needed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PMIX_SUCCESS = 0, PMIX_NOT_SUPPORTED = -47, PMIX_DONE_AT_ONCE = -157 };
enum { PMIX_BOOL = 1, PMIX_STRING = 3, PMIX_UINT16 = 13, PMIX_UINT32 = 14, PMIX_INFO = 24, PMIX_ARRAY = 39, PMIX_RANK = 40 };
#define PMIX_EVERY_RANK (UINT32_MAX - 1)

struct pmix_process {
    char world[256];
    uint32_t rank;
};
struct pmix_array {
    uint16_t type;
    size_t count;
    struct pmix_info *items;
};
struct pmix_info {
    char key[512];
    uint32_t flags;
    struct {
        uint16_t type;
        union {
            bool flag;
            uint16_t u16;
            uint32_t u32;
            const char *text;
            struct pmix_array *array;
            void *widest[3];
            double aligned;
        } as;
    } value;
};

typedef void pmix_done(int status, void *token);
typedef void pmix_fenced(int status, const char *data, size_t size, void *token, void (*release)(void *), void *held);

/* What the library calls, on a thread of its own. It refuses a client whatever is null. */
struct pmix_callbacks {
    int (*connected)(const struct pmix_process *, void *task, pmix_done *, void *token);
    int (*finalized)(const struct pmix_process *, void *task, pmix_done *, void *token);
    int (*abort)(const struct pmix_process *, void *task, int code, const char *message, struct pmix_process *, size_t,
                 pmix_done *, void *token);
    int (*fence)(const struct pmix_process *, size_t, const struct pmix_info *, size_t, char *data, size_t size, pmix_fenced *,
                 void *token);
    void *before_log[13];
    void (*log)(const struct pmix_process *, const struct pmix_info *entries, size_t, const struct pmix_info *, size_t,
                pmix_done *, void *token);
    void *allocate;
    int (*job_control)(const struct pmix_process *, const struct pmix_process *, size_t, const struct pmix_info *, size_t,
                       void *done, void *token);
    void *later[64];
};

extern struct pmix_library {
    int (*init)(struct pmix_callbacks *, struct pmix_info *, size_t);
    int (*finalize)(void);
    int (*register_world)(const char *world, int local_tasks, struct pmix_info *, size_t, pmix_done *, void *token);
    int (*register_client)(const struct pmix_process *, unsigned uid, unsigned gid, void *task, pmix_done *, void *token);
    int (*fold_hosts)(const char *names, char **folded);
    int (*fold_ranks)(const char *ranks, char **folded);
    const char *(*describe)(int status);
} pmix;

/* pmix_world.c */
int pmix_start_server(struct pmix_callbacks *callbacks, const char *directory);
/* Tells the library of the step, and of this host's tasks. */
int pmix_describe_world(const char *directory);
