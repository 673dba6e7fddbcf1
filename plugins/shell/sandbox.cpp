#include "sandbox.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "kerf/kit/names.hpp"

namespace kerf::shell {
namespace {

// Older headers lack these two.
constexpr uint64_t refer = 1U << 13U;     // since Landlock 2
constexpr uint64_t truncate = 1U << 14U;  // since Landlock 3

constexpr uint64_t devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
constexpr uint64_t changes = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                             LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                             LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                             LANDLOCK_ACCESS_FS_MAKE_SYM;

[[noreturn]] void refuse(const std::string& reason) {
    throw Error("--allow-shell cannot be honoured: " + reason + '.');
}

std::vector<std::string> writable_folders(const kerf_policy& policy) {
    std::vector<std::string> writable;
    std::vector<std::string> read_only;
    for (size_t index = 0; index < policy.root_count; ++index) {
        const kerf_root root = adopt(policy.roots, index);
        if (view(root.real).starts_with('/')) (root.writable != 0 ? writable : read_only).emplace_back(view(root.real));
    }
    for (const std::string& outer : writable) {
        for (const std::string& inner : read_only) {
            if (kit::path_below(outer, inner))
                refuse("the read-only mount " + kit::quote_name(inner) + " is inside a writable one");
        }
    }
    return writable;
}

void allow(const Fd& rules, const std::string& path, uint64_t access) {
    const Fd place(or_throw([&] { return open(path.c_str(), O_PATH | O_CLOEXEC); }));
    const landlock_path_beneath_attr rule{access, place.get()};
    or_throw([&] { return syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0); });
}

}  // namespace

Fd write_rules(const Host& host, const kerf_policy& policy, const std::string& temporary) {
    if ((policy.flags & KERF_POLICY_DENIES) != 0) refuse("--deny cannot be enforced on a command");
    std::vector<std::string> folders = writable_folders(policy);
    folders.push_back(temporary);

    const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1) refuse("this kernel offers no Landlock");
    if (version < 3)
        host.log(KERF_LOG_WARN, "Before Linux 6.2, Landlock does not keep commands from truncating files.");
    const uint64_t newer = (version >= 2 ? refer : 0) | (version >= 3 ? truncate : 0);

    landlock_ruleset_attr handled{};
    handled.handled_access_fs = changes | devices | newer;
    Fd rules(
        static_cast<int>(or_throw([&] { return syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0); })));
    for (const std::string& folder : folders) allow(rules, folder, changes | newer);
    allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE | (newer & truncate));
    return rules;
}

bool submit_to(int rules) {
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

}  // namespace kerf::shell
