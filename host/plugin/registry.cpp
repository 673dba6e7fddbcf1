#include "plugin/registry.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "log.hpp"
#include "plugin/tables.hpp"
#include "server.hpp"

namespace kerf::host {

Registry::Registry(std::vector<Library> libraries, Server& server) : server_(server) {
    for (Library& library : libraries) plugins_.push_back({std::move(library), this});
    // Always the first that is ready, so that a tool's name goes to the plugin that was found first.
    const auto is_ready = [&](const Plugin& plugin) {
        return !plugin.started && plugin.library.problem.empty() && missing_service(plugin).empty();
    };
    for (auto next = plugins_.begin();
         (next = std::find_if(plugins_.begin(), plugins_.end(), is_ready)) != plugins_.end();)
        start(*next);

    for (Plugin& plugin : plugins_) {
        Library& library = plugin.library;
        if (plugin.started || library.disabled) continue;
        if (library.problem.empty())
            library.problem = fmt::format("it needs the service \"{}\"", missing_service(plugin));
        log(KERF_LOG_WARN, fmt::format("{} is not loaded: {}", library.file, library.problem));
    }
    try {
        choose_listed();
    } catch (...) {
        stop_all();
        throw;
    }
}

std::string Registry::missing_service(const Plugin& plugin) const {
    const kerf_plugin& descriptor = plugin.library.descriptor;
    for (const kerf_str name : std::span(descriptor.required, descriptor.required_count)) {
        if (service_for(plugin, view(name)) == nullptr) return std::string(view(name));
    }
    return "";
}

void Registry::start(Plugin& plugin) {
    plugin.link = {host_table(), &plugin};
    const kerf_plugin& descriptor = plugin.library.descriptor;
    std::string message;
    const kerf_sink error = sink_into(message);
    kerf_status status = KERF_FAILED;
    guarded(&error, [&] { status = descriptor.start(&plugin.link.table, &plugin.instance, &error); });

    // A registration that was refused counts even if the plugin ignored it.
    std::string& problem = plugin.library.problem;
    if (status == KERF_OK && problem.empty()) {
        plugin.started = true;
        started_.push_back(&plugin);
        return;
    }
    if (status == KERF_OK && descriptor.stop != nullptr) descriptor.stop(plugin.instance);
    if (problem.empty()) problem = "it failed to start: " + message;
    plugin.tools.clear();
}

void Registry::stop_all() {
    for (; !started_.empty(); started_.pop_back()) {
        const Plugin& plugin = *started_.back();
        if (plugin.library.descriptor.stop != nullptr) plugin.library.descriptor.stop(plugin.instance);
    }
}

bool Registry::is_allowed(const Tool& tool) const {
    const Settings& settings = server_.settings();
    if ((tool.capabilities & KERF_CAN_WRITE) != 0 && settings.read_only) return false;
    return (tool.capabilities & KERF_CAN_EXEC) == 0 || !settings.is_restricted() ||
           (tool.flags & KERF_TOOL_CONFINED) != 0;
}

void Registry::choose_listed() {
    const std::map<std::string, uint32_t> set_names{
        {"default", KERF_SET_DEFAULT}, {"basic", KERF_SET_BASIC}, {"all", KERF_SET_DEFAULT | KERF_SET_BASIC}};
    uint32_t sets = 0;
    std::set<std::string> names;
    std::istringstream choices(server_.settings().tools);
    for (std::string choice; std::getline(choices >> std::ws, choice, ',');) {
        if (set_names.contains(choice)) {
            sets |= set_names.at(choice);
        } else if (find(choice) != nullptr) {
            names.insert(choice);
        } else {
            throw Error(fmt::format("--tools: {} is neither a set (default, basic, all) nor a tool that is loaded.",
                                    printed(choice)));
        }
    }
    for (const Plugin& plugin : plugins_) {
        for (const Tool& tool : plugin.tools) {
            const bool chosen = (tool.sets == 0 ? sets : tool.sets & sets) != 0 || names.contains(tool.name);
            if (chosen && is_allowed(tool)) listed_.push_back(&tool);
            if (names.contains(tool.name) && !is_allowed(tool))
                log(KERF_LOG_WARN, fmt::format("--tools: {} is not listed, as this server is restricted.", tool.name));
        }
    }
}

const Tool* Registry::find_listed(std::string_view name) const {
    const auto found =
        std::find_if(listed_.begin(), listed_.end(), [&](const Tool* tool) { return tool->name == name; });
    return found == listed_.end() ? nullptr : *found;
}

const Tool* Registry::find(std::string_view name) const {
    for (const Plugin& plugin : plugins_) {
        for (const Tool& tool : plugin.tools) {
            if (tool.name == name) return &tool;
        }
    }
    return nullptr;
}

const void* Registry::service(std::string_view name) const {
    for (const Plugin* plugin : started_) {
        if (const auto found = plugin->services.find(name); found != plugin->services.end()) return found->second;
    }
    return nullptr;
}

void Registry::policy_settled(const kerf_policy& policy) const {
    for (const Plugin* plugin : started_) {
        for (const auto& watcher : plugin->policy_watchers) watcher(policy);
    }
}

void Registry::session_ended(uint64_t session) const {
    for (const Plugin* plugin : started_) {
        for (const auto& watcher : plugin->session_watchers) watcher(session);
    }
}

}  // namespace kerf::host
