// The tools and resources that the MCP conformance suite asks a server for, on nothing but the public headers.
#include <chrono>
#include <thread>

#include "kerf/plugin.hpp"

namespace {

using namespace std::literals;

constexpr auto one_pixel_png =
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0\x3a\x7e\x9b\x55"
    "\0\0\0\nIDAT\x78\x9c\x63\x60\0\0\0\2\0\1\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82"sv;
constexpr auto silent_wav =
    "RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\2\0\0\0\x80\x80"sv;

constexpr auto no_arguments = R"({"type": "object", "properties": {}})";
constexpr auto rich_schema = R"({
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"$anchor": "addressDef", "type": "object",
                          "properties": {"street": {"type": "string"}, "city": {"type": "string"}}}},
    "properties": {"name": {"type": "string"}, "address": {"$ref": "#/$defs/address"},
                   "contactMethod": {"type": "string", "enum": ["phone", "email"]},
                   "phone": {"type": "string"}, "email": {"type": "string"}},
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": false
})";

class Fixture {
public:
    using Body = void (*)(const kerf::Call&);

    Fixture(const kerf::Host& host, std::string_view name, Body body, std::string_view schema)
        : host_(host), body_(body) {
        host.add_tool({sizeof(kerf_tool), 0, 0, 0, kerf::borrow(name), kerf::borrow("A fixture for conformance tests."),
                       kerf::borrow(schema), this, run});
    }

private:
    static kerf_status run(void* context, kerf_call* call, kerf_str, const kerf_sink* error) {
        const auto& self = *static_cast<const Fixture*>(context);
        return kerf::guarded(error, [&] { self.body_({self.host_, call}); });
    }

    const kerf::Host& host_;
    Body body_;
};

void say_something(const kerf::Call& call) { call.reply("This is a simple text response for testing."); }
void show_image(const kerf::Call& call) { call.reply_media("image/png", one_pixel_png); }
void play_sound(const kerf::Call& call) { call.reply_media("audio/wav", silent_wav); }
void fail(const kerf::Call&) { throw kerf::Error("This tool intentionally returns an error for testing"); }

void embed_resource(const kerf::Call& call) {
    call.host().calls().add_resource(call.handle(), kerf::borrow("test://embedded-resource"),
                                     kerf::borrow("text/plain"), kerf::borrow("This is an embedded resource content."),
                                     0);
}

void mix_content(const kerf::Call& call) {
    say_something(call);
    show_image(call);
    embed_resource(call);
}

void report_progress(const kerf::Call& call) {
    for (const uint64_t done : {0, 50, 100}) {
        call.progress(done, 100);
        std::this_thread::sleep_for(50ms);
    }
    say_something(call);
}

void publish(kerf::Host& host, std::string_view uri, std::string_view mime_type, std::string_view content) {
    const auto read = [](void* self, kerf_str, uint64_t, const kerf_sink* out, const kerf_sink*) -> kerf_status {
        kerf::put(out, *static_cast<const std::string*>(self));
        return KERF_OK;
    };
    auto resource = kerf::sized<kerf_resource>();
    resource.flags = mime_type.starts_with("text/") ? 0 : KERF_RESOURCE_BINARY;
    resource.uri = resource.name = resource.description = kerf::borrow(uri);
    resource.mime_type = kerf::borrow(mime_type);
    resource.self = &host.keep<std::string>(content);
    resource.read = read;
    kerf::checked(host.require<kerf_resources_service>(KERF_RESOURCES_SERVICE).publish, host.handle(), &resource);
}

void start(kerf::Host& host) {
    const auto add = [&](std::string_view name, Fixture::Body body, std::string_view schema = no_arguments) {
        host.keep<Fixture>(host, name, body, schema);
    };
    add("test_simple_text", say_something);
    add("test_image_content", show_image);
    add("test_audio_content", play_sound);
    add("test_embedded_resource", embed_resource);
    add("test_multiple_content_types", mix_content);
    add("test_error_handling", fail);
    add("test_tool_with_progress", report_progress);
    add("test_streaming_elicitation", say_something);
    add("test_logging_tool", say_something);
    add("json_schema_2020_12_tool", say_something, rich_schema);

    publish(host, "test://static-text", "text/plain", "This is the content of the static text resource.");
    publish(host, "test://static-binary", "image/png", one_pixel_png);
    publish(host, "test://watched-resource", "text/plain", "This never changes.");
}

}  // namespace

KERF_PLUGIN(start, .capabilities = 0)
