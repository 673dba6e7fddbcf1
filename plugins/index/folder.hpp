// What is remembered of a tree's folders and files. All of it is guarded by its tree's lock.
#pragma once

#include <algorithm>

#include "kerf/kit/ignore_chain.hpp"
#include "signatures.hpp"
#include "watcher.hpp"

namespace kerf::indexing {

struct Entry;

/// The signatures of one version of a file. A binary or empty one has none, and so matches nothing.
struct SignedFile {
    struct Block {
        uint32_t bytes;
        Signatures::Slot slot;
    };

    explicit SignedFile(Signatures& home) : signatures(home) {}
    SignedFile(const SignedFile&) = delete;
    SignedFile& operator=(const SignedFile&) = delete;
    ~SignedFile() {
        for (const Block& block : blocks) signatures.remove(block.slot);
    }

    Signatures& signatures;
    Entry* entry = nullptr;  // null until all of the file is signed
    std::vector<Block> blocks;
    bool verbatim = false;  // the blocks are the file's own bytes, with no BOM before them and no decoding
    bool spoiled = false;   // by an event that came before it was complete
    uint64_t bytes = 0;
    uint64_t inode = 0;
    int64_t changed = 0;
    std::unique_ptr<Watcher::Watch> watch;  // while there are any to spare
    kit::Allowance::Share memory;
};

struct Entry {
    /// Whether a walk takes it unless told otherwise. Only such entries are signed or entered.
    bool is_plain() const { return !ignored && !is_mount && !is_foreign && !name.starts_with('.'); }
    bool awaits_signing() const { return kind == KERF_FILE && !file && !declined && is_plain(); }

    std::string name;
    std::unique_ptr<Folder> folder = {};
    std::unique_ptr<SignedFile> file = {};
    uint64_t version = 0;  // new after every event, so that a signature of older bytes is not accepted
    uint8_t kind = KERF_ABSENT;
    bool ignored = false;
    bool is_mount = false;    // of kerf's
    bool is_foreign = false;  // a mount of the kernel's
    bool declined = false;    // this version of the file cannot be signed
    uint16_t matched_by = 0;  // the last query that a block of it met
};

struct Folder {
    enum class State : uint8_t {
        unread,    // left to the background
        declined,  // it cannot be read, watched or afforded
        current,
        outdated  // its entries or rules have changed, and it must be listed again before it is used
    };

    explicit Folder(std::string path) : relative(std::move(path)) {}

    Entry* find(std::string_view name) {
        const auto found = std::lower_bound(entries.begin(), entries.end(), name,
                                            [](const Entry& entry, std::string_view key) { return entry.name < key; });
        return found != entries.end() && found->name == name ? &*found : nullptr;
    }

    void outdate() {
        if (state == State::current) state = State::outdated;
    }

    void inherit(const kit::IgnoreChain& outer) {
        if (outer.digest() != inherited.digest()) outdate();
        inherited = outer;
    }

    /// Forgets all that is in and below it.
    void reset(State next) {
        state = next;
        entries = std::vector<Entry>();
        watch.reset();
        memory = {};
    }

    std::string relative;  // to the tree's top
    State state = State::unread;
    std::vector<Entry> entries;  // by name
    kit::IgnoreChain inherited;
    kit::IgnoreChain rules;
    kit::RuleFiles rule_files;
    bool has_unwatched_rules = false;  // such as .git/info/exclude, which every query reads again
    std::unique_ptr<Watcher::Watch> watch;
    kit::Allowance::Share memory;
};

}  // namespace kerf::indexing
