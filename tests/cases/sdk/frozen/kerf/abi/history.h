/* The journal that the host writes ahead to, and that undo reads. A plugin provides it; it may be missing. */
#ifndef KERF_ABI_HISTORY_H
#define KERF_ABI_HISTORY_H

#include "kerf/abi/write.h"

#define KERF_HISTORY_SERVICE "history"

/* What a change does to one file. */
typedef struct kerf_step {
    uint32_t size;
    uint32_t index; /* counts from 0, in the order of writing */
    uint32_t torn;  /* when reading: the file was being written in place, so it may hold parts of both states */
    kerf_str file;  /* KERF_NAME_REAL */
    const kerf_state* before;
    const kerf_state* after;
} kerf_step;

#define KERF_NO_STEP UINT32_MAX

enum {
    KERF_CHANGE_DONE = 0,
    KERF_CHANGE_DROPPED = 1,    /* it failed, and left nothing behind */
    KERF_CHANGE_UNFINISHED = 2, /* leave it to a later recovery */
    KERF_CHANGE_RECOVERED = 3   /* rolled back after a crash: keep its bytes, but never undo it */
};

typedef void (*kerf_step_fn)(void* context, const kerf_step* step);

/* Changes are known by ids from 1 to 2^62, which the host picks. */
typedef struct kerf_history_service {
    uint32_t size;
    void* self;

    /* For the host. */

    /* Adds steps, opening the change if it is new. `bytes_to_come` estimates later steps, so that a change that is
     * too big is refused at once. A change that `reverts` another is kept, but is never itself undone. */
    kerf_status (*record)(void* self, uint64_t change, uint64_t reverts, const kerf_step* steps, uint32_t count,
                          uint64_t bytes_to_come, const kerf_sink* error);
    /* Makes all that is recorded survive a power cut, and notes the step about to be written in place, if any.
     * `*on_disk` is 0 where the history is kept in memory. */
    kerf_status (*secure)(void* self, uint64_t change, uint32_t in_place, uint32_t* on_disk, const kerf_sink* error);
    /* Closes a change that was recorded or claimed. One that is done retires the change that it reverts. */
    kerf_status (*finish)(void* self, uint64_t change, uint32_t outcome, const kerf_sink* error);
    /* Calls `recover` on this thread for each unfinished change whose process is dead, newest first, claiming it.
     * Waits while another process does the same. */
    kerf_status (*unfinished)(void* self, void (*recover)(void* context, uint64_t change), void* context,
                              const kerf_sink* error);

    /* For anyone. */

    /* The newest change to `file` that can be undone, or 0. */
    kerf_status (*latest)(void* self, kerf_str file, uint64_t* change, const kerf_sink* error);
    /* Puts the file of each step, in order. */
    kerf_status (*files)(void* self, uint64_t change, const kerf_sink* files, const kerf_sink* error);
    kerf_status (*load)(void* self, uint64_t change, uint32_t index, kerf_step_fn receive, void* context,
                        const kerf_sink* error);
} kerf_history_service;

#endif
