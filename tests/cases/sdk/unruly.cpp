// Tools that break the rules, straight on the C ABI so that no wrapper mends them.
#include <kerf/plugin.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

const kerf_call_service* calls = nullptr;

kerf_status say(kerf_call* call, const std::string& text) {
    calls->add_text(call, {text.data(), text.size()});
    return KERF_OK;
}

kerf_status misbehave(void* /*self*/, kerf_call* call, kerf_str arguments, const kerf_sink* /*error*/) {
    const auto asks = [&](const char* word) {
        return std::string(arguments.data, arguments.size).find(word) != std::string::npos;
    };
    if (asks("exception")) throw std::runtime_error("thrown across the boundary");
    if (asks("integer")) throw 7;
    if (asks("bytes")) return say(call, "a\xFF\xC3");
    if (asks("flood")) return say(call, std::string(5 << 20, '\n'));
    std::puts(R"({"jsonrpc": "2.0", "id": 3, "result": {}})");
    std::fflush(stdout);
    return say(call, "printed");
}

kerf_status start(const kerf_host* host, void** /*instance*/, const kerf_sink* error) {
    calls = static_cast<const kerf_call_service*>(host->service(host, KERF_STR(KERF_CALL_SERVICE)));
    const kerf_tool tool{
        sizeof tool, 0,        0, 0, KERF_STR("unruly"), KERF_STR("Misbehave."), KERF_STR(R"({"type": "object"})"),
        nullptr,     misbehave};
    return host->add_tool(host, &tool, error);
}

}  // namespace

const kerf_plugin* kerf_plugin_entry() {
    static const kerf_plugin plugin{
        sizeof plugin, KERF_ABI_VERSION, KERF_STR("unruly"), KERF_STR("1"), 0, 0, nullptr, 0, nullptr, start, nullptr};
    return &plugin;
}
