#pragma once

#include <thread>

#include "kerf/kit/task_pool.hpp"
#include "kerf/kit/text_reader.hpp"
#include "tree.hpp"

namespace kerf::indexing {

/// A tree, and the thread that reads and signs whatever it lacks, at low priority.
class Keeper {
public:
    /// Throws Error if the tree cannot be watched.
    Keeper(const Host& host, std::string top, Allowances& allowances);
    ~Keeper();

    Tree& tree() { return tree_; }
    /// For whoever took events in the thread's place.
    void wake() const;

private:
    struct Tools {
        Signer signer;
        kit::ReadBuffer buffer;
    };
    struct Round {
        Tree::Access access;
        std::vector<Tools> tools;  // of each worker
        kit::TaskPool pool;
    };
    struct Chore {
        std::string name;
        uint64_t version;
    };

    void run();
    void wait_for_news();
    void do_round();
    void plan(Round& round, const Folder& folder);
    void plan_below(Round& round, const Folder& folder);
    void tend(Round& round, size_t worker, const std::string& relative);
    void sign(Tools& tools, const Path& folder, const std::string& relative, const Chore& chore);
    bool sign_blocks(Tools& tools, File opened, SignedFile& file);

    const kerf_policy_service& policy_;
    Tree tree_;
    std::unique_ptr<kerf_call, void (*)(kerf_call*)> handle_;
    Call call_;
    Fd bell_;
    std::thread thread_;
};

}  // namespace kerf::indexing
