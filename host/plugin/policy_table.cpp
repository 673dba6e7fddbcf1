#include "plugin/tables.hpp"
#include "server.hpp"

namespace kerf::host {
namespace {

void on_settled(const kerf_host* host, kerf_policy_fn receive, void* context) {
    Plugin& plugin = Plugin::of(host);
    guarded(nullptr, [&] {
        if (plugin.started) return;
        plugin.policy_watchers.emplace_back([=](const kerf_policy& policy) { checked(receive, context, &policy); });
    });
}

void protect(const kerf_host* host, kerf_str path) {
    guarded(nullptr, [&] { Plugin::of(host).registry->server().protect(std::string(view(path))); });
}

}  // namespace

const kerf_policy_service& policy_table() {
    static constexpr kerf_policy_service table{sizeof table, on_settled, protect};
    return table;
}

}  // namespace kerf::host
