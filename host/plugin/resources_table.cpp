#include "kerf/kit/utf8.hpp"
#include "plugin/tables.hpp"
#include "server.hpp"

namespace kerf::host {
namespace {

Resources& resources_of(const kerf_host* host) { return Plugin::of(host).registry->server().resources(); }

kerf_status publish(const kerf_host* host, const kerf_resource* theirs, const kerf_sink* error) {
    return guarded(error, [&] {
        const kerf_resource resource = adopt(theirs);
        if (resource.read == nullptr || resource.uri.size == 0) throw Error("A resource needs a URI and a function.");
        const auto text = [](kerf_str bytes) { return kit::repair_utf8(view(bytes)); };
        resources_of(host).publish({text(resource.uri), text(resource.name), text(resource.description),
                                    text(resource.mime_type), (resource.flags & KERF_RESOURCE_BINARY) != 0,
                                    resource.session, resource.self, resource.read,
                                    (resource.flags & KERF_RESOURCE_FINAL) != 0});
    });
}

void updated(const kerf_host* host, kerf_str uri, uint32_t flags) {
    guarded(nullptr, [&] { resources_of(host).updated(view(uri), (flags & KERF_RESOURCE_FINAL) != 0); });
}

void withdraw(const kerf_host* host, kerf_str uri) {
    guarded(nullptr, [&] { resources_of(host).withdraw(view(uri)); });
}

}  // namespace

const kerf_resources_service& resources_table() {
    static constexpr kerf_resources_service table{sizeof table, publish, updated, withdraw};
    return table;
}

}  // namespace kerf::host
