// A plugin's link to the host, and its entry point.
#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "kerf/cpp/boundary.hpp"
#include "kerf/plugin.h"

namespace kerf {

/// Lives from the plugin's start to its stop, and owns whatever the plugin keeps for that long.
class Host {
public:
    explicit Host(const kerf_host* table)
        : table_(table),
          calls_(find<kerf_call_service>(KERF_CALL_SERVICE)),
          sessions_(find<kerf_session_service>(KERF_SESSION_SERVICE)),
          reads_(find<kerf_read_service>(KERF_READ_SERVICE)),
          writes_(find<kerf_write_service>(KERF_WRITE_SERVICE)) {}
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() {
        while (!kept_.empty()) kept_.pop_back();
    }

    /// Builds an object that lives until the plugin stops. Later ones are destroyed first.
    template <class Object, class... Arguments>
    Object& keep(Arguments&&... arguments) {
        auto object = std::make_shared<Object>(std::forward<Arguments>(arguments)...);
        kept_.push_back(object);
        return *object;
    }

    template <class Table>
    const Table* find(std::string_view name) const {
        return static_cast<const Table*>(table_->service(table_, borrow(name)));
    }
    template <class Table>
    const Table& require(std::string_view name) const {
        return present(find<Table>(name), name);
    }

    std::string_view option(std::string_view name) const { return view(table_->option(table_, borrow(name))); }
    void log(uint32_t level, std::string_view message) const { table_->log(table_, level, borrow(message)); }
    void add_tool(const kerf_tool& tool) const { checked(table_->add_tool, table_, &tool); }
    void add_service(std::string_view name, const void* table) const {
        checked(table_->add_service, table_, borrow(name), table);
    }

    const kerf_host* handle() const { return table_; }
    const kerf_call_service& calls() const { return *calls_; }
    const kerf_session_service& sessions() const { return *sessions_; }
    const kerf_read_service& reads() const { return present(reads_, KERF_READ_SERVICE); }
    const kerf_write_service& writes() const { return present(writes_, KERF_WRITE_SERVICE); }

private:
    template <class Table>
    static const Table& present(const Table* table, std::string_view name) {
        if (table == nullptr) throw Error("This plugin has no \"" + std::string(name) + "\" service.", KERF_DENIED);
        return *table;
    }

    const kerf_host* table_;
    const kerf_call_service* calls_;
    const kerf_session_service* sessions_;
    const kerf_read_service* reads_;
    const kerf_write_service* writes_;
    std::vector<std::shared_ptr<void>> kept_;
};

struct Option {
    std::string_view name, value, fallback, help;  // as in kerf_option
};

struct Manifest {
    uint32_t capabilities = 0;
    std::vector<std::string_view> required = {};
    std::vector<Option> options = {};
};

/// The descriptor of a plugin that `Start` sets up. Use it through KERF_PLUGIN.
template <void (*Start)(Host&)>
class Descriptor {
public:
    Descriptor(std::string_view name, std::string_view version, const Manifest& manifest) {
        for (const auto service : manifest.required) required_.push_back(borrow(service));
        for (const auto& option : manifest.options) {
            options_.push_back({sizeof(kerf_option), borrow(option.name), borrow(option.value), borrow(option.fallback),
                                borrow(option.help)});
        }
        plugin_.abi_version = KERF_ABI_VERSION;
        plugin_.name = borrow(name);
        plugin_.version = borrow(version);
        plugin_.capabilities = manifest.capabilities;
        plugin_.required_count = static_cast<uint32_t>(required_.size());
        plugin_.required = required_.data();
        plugin_.option_count = static_cast<uint32_t>(options_.size());
        plugin_.options = options_.data();
        plugin_.start = start;
        plugin_.stop = [](void* instance) { delete static_cast<Host*>(instance); };
    }

    const kerf_plugin* get() const { return &plugin_; }

private:
    static kerf_status start(const kerf_host* table, void** instance, const kerf_sink* error) {
        return guarded(error, [&] {
            auto host = std::make_unique<Host>(table);
            Start(*host);
            *instance = host.release();
        });
    }

    std::vector<kerf_str> required_;
    std::vector<kerf_option> options_;
    kerf_plugin plugin_ = sized<kerf_plugin>();
};

}  // namespace kerf

/// Defines the entry point: KERF_PLUGIN(start, .capabilities = KERF_CAN_READ), with the members of kerf::Manifest.
/// kerf_add_plugin() supplies the name and the version.
#define KERF_PLUGIN(start, ...)                                                                                \
    const kerf_plugin* kerf_plugin_entry() {                                                                   \
        static const kerf::Descriptor<start> descriptor(KERF_PLUGIN_NAME, KERF_PLUGIN_VERSION, {__VA_ARGS__}); \
        return descriptor.get();                                                                               \
    }
