/* What each session was shown, and so what a line id means. A plugin provides it.
 * Every tool that prints ids reports them here, and every tool that takes ids asks here. */
#ifndef KERF_ABI_LINES_H
#define KERF_ABI_LINES_H

#include "kerf/abi/base.h"

#define KERF_LINES_SERVICE "lines"

/* `N:hh`. Numbers count from 1. */
typedef struct kerf_line_id {
    uint64_t number;
    uint8_t hash;
} kerf_line_id;

/* Lines that took the place of others. Indices count from 0. */
typedef struct kerf_hunk {
    uint64_t old_first;
    uint64_t old_count;
    uint64_t new_first;
    uint64_t new_count;
} kerf_hunk;

/* One version of a file, as UTF-8 without a BOM. */
typedef struct kerf_text {
    uint32_t size;
    uint32_t has_content; /* 0 for a file that was too large to hold; any outside change then voids its ids */
    kerf_str file;        /* KERF_NAME_REAL */
    uint64_t digest;      /* XXH3-64 of the content */
    uint64_t line_count;
    kerf_str content;
} kerf_text;

/* How lines were shown, which decides whether an id gives up an earlier meaning. */
enum {
    KERF_SHOWN_RANGE = 0,  /* asked for: it does */
    KERF_SHOWN_WHOLE = 1,  /* the same, and later views can be deltas */
    KERF_SHOWN_HIT = 2,    /* the same, by a search: not worth remembering each line of the file for */
    KERF_SHOWN_DIFF = 3,   /* in passing: it does not */
    KERF_SHOWN_DELTA = 4,  /* in a delta view, which completes the whole file: as KERF_SHOWN_NEARBY */
    KERF_SHOWN_TARGET = 5, /* what a refusal is about: it does */
    KERF_SHOWN_NEARBY = 6  /* around that: it does, unless the earlier meaning can still be followed */
};

enum { KERF_EDIT_BULK = 1 /* one of many files: not worth remembering each line for */ };

/* Lines that a call wants to edit. For one line, `last` equals `first`. */
typedef struct kerf_claim {
    kerf_line_id first;
    kerf_line_id last;
} kerf_claim;

typedef struct kerf_line_span {
    uint64_t first;
    uint64_t last;
} kerf_line_span;

typedef struct kerf_verdict {
    uint32_t size;
    uint32_t granted;
    kerf_line_span lines; /* where the lines are now, if granted */
    kerf_str message;     /* why not; or, if granted, a hint or nothing */
    uint64_t target_count;
    const kerf_line_span* targets; /* present lines that a refusal should show, with some around them */
} kerf_verdict;

typedef struct kerf_delta {
    uint32_t size;
    uint64_t hunk_count;
    const kerf_hunk* hunks;
    kerf_str old_hashes; /* the `hh` of each line that the session knew, one byte each */
} kerf_delta;

typedef struct kerf_lines_service {
    uint32_t size;
    void* self;
    /* `ids` rise by number. They count for calls that arrive after this call's reply has gone out uncut. */
    kerf_status (*shown)(void* self, kerf_call* call, const kerf_text* text, uint32_t manner, const kerf_line_id* ids,
                         uint64_t count, const kerf_sink* error);
    /* Calls `receive` on this thread for each claim in turn. `text` has content, read under the file's lock. */
    kerf_status (*check)(void* self, kerf_call* call, const kerf_text* text, const kerf_claim* claims, uint64_t count,
                         void (*receive)(void* context, const kerf_verdict* verdict), void* context,
                         const kerf_sink* error);
    /* Announces an edit before its commit, so that no concurrent view takes it for someone else's. */
    kerf_status (*will_edit)(void* self, kerf_call* call, const kerf_text* before, const kerf_text* after,
                             const kerf_hunk* hunks, uint64_t count, uint32_t flags, const kerf_sink* error);
    /* Settles all edits that this call announced. Call it before unlocking the files. */
    kerf_status (*did_edit)(void* self, kerf_call* call, uint32_t committed, const kerf_sink* error);
    /* Calls `receive` on this thread with what differs from the file as the session knows it, if it knows it whole. */
    kerf_status (*delta)(void* self, kerf_call* call, const kerf_text* text,
                         void (*receive)(void* context, const kerf_delta* delta), void* context,
                         const kerf_sink* error);
} kerf_lines_service;

#endif
