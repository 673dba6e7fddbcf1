#include "mcp/dispatcher.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "log.hpp"
#include "mcp/batch_outlet.hpp"
#include "mcp/resource_methods.hpp"
#include "mcp/tool_json.hpp"

namespace kerf::host {
namespace {

constexpr std::string_view only_version_with_batches = "2025-03-26";

json::object capabilities() { return {{"tools", json::object()}, {"resources", json::object{{"subscribe", true}}}}; }

/// Responds with whatever `handle` throws.
template <class Handle>
void answering_faults(const json::value& id, Outlet& outlet, Handle handle) {
    try {
        handle();
    } catch (const Fault& fault) {
        outlet.fail(fault.code, fault_text(id, fault));
    } catch (const std::exception& failure) {
        log(KERF_LOG_ERROR, failure.what());
        outlet.respond(fault_text(id, {Fault::internal_error, kit::abridged(failure.what())}));
    }
}

json::object cacheable(json::object result, bool modern) {
    if (modern) {
        result["ttlMs"] = 0;
        result["cacheScope"] = "private";
    }
    return result;
}

ProgressSink progress_sink(const Message& request, const std::shared_ptr<Outlet>& outlet) {
    const json::value* token = request.meta("progressToken");
    if (token == nullptr || !(token->is_string() || token->is_int64() || token->is_uint64())) return {};
    return [token = json::value(*token), outlet](uint64_t done, uint64_t total, std::string_view text) {
        json::object params{{"progress", done}};
        params["progressToken"] = token;
        if (total > 0) params["total"] = total;
        if (!text.empty()) params["message"] = kit::abridged(text);
        outlet->notify(notification_text("notifications/progress", std::move(params)));
    };
}

}  // namespace

std::string Dispatcher::oversized(const std::string& id) {
    return fault_text(readable_id("{\"id\":" + id + '}'),
                      {Fault::invalid_request, "The request is over the limit of 32 MiB."});
}

void Dispatcher::receive(std::string_view text, const Origin& origin) {
    json::value value;
    try {
        value = parse_message(text);
    } catch (const Fault& fault) {
        return origin.outlet->respond(fault_text(readable_id(text), fault));
    }
    if (value.is_array()) return receive_batch(value.get_array(), origin);
    receive_one(std::move(value), origin);
}

void Dispatcher::receive_batch(json::array& messages, const Origin& origin) {
    if (messages.empty() || origin.client->version() != only_version_with_batches)
        return receive_one(std::move(messages), origin);
    const Origin within{origin.client, std::make_shared<BatchOutlet>(origin.outlet, messages.size()), origin.arrival};
    for (json::value& message : messages) {
        if (const json::value* method = message.is_object() ? message.get_object().if_contains("method") : nullptr;
            method != nullptr && *method == "initialize") {
            within.outlet->respond(
                fault_text(id_of(message), {Fault::invalid_request, "initialize cannot be part of a batch."}));
        } else {
            receive_one(std::move(message), within);
        }
    }
}

void Dispatcher::receive_one(json::value value, const Origin& origin) {
    const json::value id = id_of(value);
    answering_faults(id, *origin.outlet, [&] {
        Message message(std::move(value));
        receive(message, origin);
    });
}

void Dispatcher::receive(Message& message, const Origin& origin) {
    answering_faults(message.id, *origin.outlet, [&] {
        if (message.is_request()) return handle_request(message, origin);
        const json::value* cancelled = message.params.if_contains("requestId");
        if (message.method == "notifications/cancelled" && cancelled != nullptr)
            origin.client->cancel(json::serialize(*cancelled));
        origin.outlet->respond("");
    });
}

void Dispatcher::handle_request(Message& request, const Origin& origin) {
    if (request.modern) {
        require_modern_meta(request);
        require_supported_version(request);
    } else {
        origin.client->legacy_subscription(server_.resources());
    }
    const std::string& method = request.method;
    if (method == "tools/call") return call_tool(request, origin);
    if (method == "resources/read") return read_resource_later(request, origin);
    if (request.modern && method == "subscriptions/listen") return listen(server_, origin, request);
    if (!request.modern && (method == "resources/subscribe" || method == "resources/unsubscribe"))
        return change_subscription(server_, origin, request);
    origin.outlet->respond(result_text(request.id, answer(request, *origin.client), request.modern));
}

json::object Dispatcher::answer(const Message& request, Client& client) const {
    const std::string& method = request.method;
    if (method == "tools/list")
        return cacheable({{"tools", session_argument_.added_to(tools_json(server_.plugins().listed()))}},
                         request.modern);
    if (method == "resources/list") return cacheable(list_resources(server_, client), request.modern);
    if (method == "resources/templates/list") return cacheable({{"resourceTemplates", json::array()}}, request.modern);
    if (method == "server/discover") {
        return cacheable({{"supportedVersions", supported_versions()}, {"capabilities", capabilities()}}, true);
    }
    if (!request.modern && method == "ping") return {};
    if (!request.modern && method == "initialize") {
        const auto* known =
            std::find(legacy_versions.begin(), legacy_versions.end(), request.text_param("protocolVersion"));
        client.set_version(known != legacy_versions.end() ? *known : legacy_versions.front());
        return {{"protocolVersion", client.version()}, {"capabilities", capabilities()}, {"serverInfo", server_info()}};
    }
    throw Fault{Fault::unknown_method, "Unknown method: " + kit::abridged(method)};
}

void Dispatcher::read_resource_later(const Message& request, const Origin& origin) {
    workers_.submit([this, request, origin] {
        answering_faults(request.id, *origin.outlet, [&] {
            const json::object result = cacheable(read_resource(server_, *origin.client, request), request.modern);
            origin.outlet->respond(result_text(request.id, result, request.modern));
        });
    });
}

void Dispatcher::call_tool(Message& request, const Origin& origin) {
    const std::string_view name = request.text_param("name");
    const Tool* tool = server_.plugins().find_listed(name);
    if (tool == nullptr) throw Fault{Fault::invalid_params, "Unknown tool: " + kit::abridged(name)};
    json::value& arguments = request.params["arguments"];
    if (arguments.is_null()) arguments.emplace_object();
    if (!arguments.is_object()) throw Fault{Fault::invalid_params, "params.arguments must be an object."};

    std::shared_ptr<Session> named;
    try {
        named = session_argument_.take(*tool, arguments.get_object());
    } catch (const Error& unknown) {
        Reply reply(server_.settings().max_reply);
        reply.fail(unknown.what());
        return origin.outlet->respond(result_text(request.id, reply_json(reply, modern_version), request.modern));
    }
    const auto call =
        std::make_shared<Request>(server_, named ? named : origin.client->session(), *tool, origin.arrival,
                                  progress_sink(request, origin.outlet), session_argument_.handles());
    const std::string key = json::serialize(request.id);
    const std::string_view version = request.modern ? modern_version : origin.client->version();
    auto work = [call, origin, key, version, id = json::value(request.id), text = json::serialize(arguments)] {
        std::string response;
        if (guarded(nullptr, [&] {
                response = result_text(id, reply_json(call->run(text), version), version == modern_version);
            }) != KERF_OK) {
            call->settle(false);
            response = fault_text(id, {Fault::internal_error, "The reply could not be built."});
        }
        const bool wanted = !call->cancelled();
        call->settle(wanted);
        origin.outlet->respond(wanted ? std::move(response) : "");
        origin.client->call_ended(key, *call);
    };
    origin.client->call_started(key, *call);
    try {
        ((tool->flags & KERF_TOOL_WAITS) != 0 ? waiting_workers_ : workers_).submit(std::move(work));
    } catch (...) {
        origin.client->call_ended(key, *call);
        throw;
    }
}

}  // namespace kerf::host
