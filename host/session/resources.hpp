#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kerf/abi/resources.h"

namespace kerf::host {

struct Resource {
    std::string uri, name, description, mime_type;
    bool binary;
    uint64_t session;
    void* self;
    decltype(kerf_resource::read) read;
    bool final = false;
    bool shared_by_uri = false;

    bool is_listed_for(uint64_t reader) const { return session == 0 || session == reader; }
    bool is_visible_to(uint64_t reader) const { return shared_by_uri || is_listed_for(reader); }
};

/// What plugins have published. Safe for all threads.
class Resources {
public:
    class Watcher {
    public:
        virtual ~Watcher() = default;
        virtual void updated(const Resource& resource) = 0;
    };

    void publish(Resource resource);
    void updated(std::string_view uri, bool final);
    void withdraw(std::string_view uri);
    /// Whoever has the URI may read and hear of what this session publishes from now on. It is for a session with a
    /// handle, which the methods on resources have no way to name.
    void share_by_uri(uint64_t session);
    void session_ended(uint64_t session);
    /// Whether the session has a resource that is not final, such as a running job.
    bool has_unfinished(uint64_t session) const;

    std::vector<Resource> list(uint64_t session) const;
    std::optional<Resource> find(uint64_t session, std::string_view uri) const;

    /// For as long as someone else holds the watcher.
    void watch(std::weak_ptr<Watcher> watcher);

private:
    mutable std::mutex mutex_;
    std::map<std::string, Resource, std::less<>> published_;
    std::set<uint64_t> sharing_by_uri_;
    std::vector<std::weak_ptr<Watcher>> watchers_;
};

}  // namespace kerf::host
