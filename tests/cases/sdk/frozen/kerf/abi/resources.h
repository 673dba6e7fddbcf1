/* MCP resources: content that a client reads by its URI, and can ask to hear about. */
#ifndef KERF_ABI_RESOURCES_H
#define KERF_ABI_RESOURCES_H

#include "kerf/abi/host.h"

#define KERF_RESOURCES_SERVICE "resources"

enum {
    KERF_RESOURCE_FINAL = 1, /* it will not change again, so whoever subscribes later is told at once */
    KERF_RESOURCE_BINARY = 2
};

typedef struct kerf_resource {
    uint32_t size;
    uint32_t flags;   /* KERF_RESOURCE_* */
    uint64_t session; /* the only one that sees it, and with whose end it goes; 0 for all */
    kerf_str uri;
    kerf_str name;
    kerf_str description;
    kerf_str mime_type;
    void* self; /* must live until the plugin stops */
    /* Runs on a host worker, perhaps just after the resource was withdrawn. Text past `budget` bytes is cut. */
    kerf_status (*read)(void* self, kerf_str uri, uint64_t budget, const kerf_sink* content, const kerf_sink* error);
} kerf_resource;

typedef struct kerf_resources_service {
    uint32_t size;
    /* Fails with KERF_EXISTS if the URI is taken. */
    kerf_status (*publish)(const kerf_host* host, const kerf_resource* resource, const kerf_sink* error);
    /* Tells subscribers, and the session that owns it. May wait for a client that is slow to read. Of the flags,
     * only KERF_RESOURCE_FINAL counts. */
    void (*updated)(const kerf_host* host, kerf_str uri, uint32_t flags);
    void (*withdraw)(const kerf_host* host, kerf_str uri);
} kerf_resources_service;

#endif
