/* What the server's owner allows. The host enforces it for all that goes through its other services. A plugin needs
 * this only for what it does by itself, such as running a program. */
#ifndef KERF_ABI_POLICY_H
#define KERF_ABI_POLICY_H

#include "kerf/abi/host.h"

#define KERF_POLICY_SERVICE "policy"

enum {
    KERF_POLICY_RESTRICTED = 1, /* any of --root, --mount, --mount-ro, --read-only and --deny is in force */
    KERF_POLICY_DENIES = 2      /* --deny is */
};

typedef struct kerf_root {
    uint32_t size;
    uint32_t writable; /* as far as no root within it says otherwise */
    kerf_str real;     /* KERF_NAME_REAL */
} kerf_root;

typedef struct kerf_policy {
    uint32_t size;
    uint32_t flags;      /* KERF_POLICY_* */
    uint64_t root_count; /* 0 where the server is not confined to folders */
    const kerf_root* roots;
} kerf_policy;

typedef kerf_status (*kerf_policy_fn)(void* context, const kerf_policy* policy, const kerf_sink* error);

typedef struct kerf_policy_service {
    uint32_t size;
    /* For `start` only. `receive` runs once, after all plugins have started and before the first call. If it fails,
     * the server ends with its message. */
    void (*on_settled)(const kerf_host* host, kerf_policy_fn receive, void* context);
    /* From now on a restricted server denies this local file or folder to every tool. `path` is absolute. */
    void (*protect)(const kerf_host* host, kerf_str path);
    /* Changes whenever more is denied, so that a plugin knows when to forget the listings that it keeps. */
    uint64_t (*revision)(const kerf_host* host);

    /* A call for reading files in the background, under the same policy as any other. It belongs to no client, starts
     * in the first working directory, and has its reply thrown away. It fails until the policy is settled.
     * The caller owns `*call`, and ends it before its `stop` returns. */
    kerf_status (*begin_call)(const kerf_host* host, kerf_call** call, const kerf_sink* error);
    /* Only for a call from begin_call. Afterwards kerf_call_service::cancelled says so. */
    void (*cancel_call)(kerf_call* call);
    /* Only for a call from begin_call, once its paths and files are released. */
    void (*end_call)(kerf_call* call);
} kerf_policy_service;

#endif
