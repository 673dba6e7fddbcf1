#include "mcp/tool_json.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/json/parse.hpp>

namespace kerf::host {
namespace {

constexpr std::string_view first_with_audio = "2025-03-26";
constexpr std::string_view first_with_links = "2025-06-18";

json::object text_block(std::string_view text) { return {{"type", "text"}, {"text", text}}; }

json::object block_json(const Block& block, std::string_view version) {
    if (block.kind == Block::Kind::text) return text_block(block.content);
    if (block.kind == Block::Kind::link)
        return {{"type", "resource_link"}, {"uri", block.uri}, {"name", block.content}};
    if (block.kind != Block::Kind::media) {
        const bool binary = block.kind == Block::Kind::binary_resource;
        return {{"type", "resource"}, {"resource", contents_json(block.uri, block.mime_type, block.content, binary)}};
    }
    const bool is_audio = block.mime_type.starts_with("audio/");
    if (is_audio && version < first_with_audio)
        return text_block("[audio, which this client's protocol revision cannot carry]");
    return {{"type", is_audio ? "audio" : "image"}, {"data", base64(block.content)}, {"mimeType", block.mime_type}};
}

}  // namespace

std::string base64(std::string_view bytes) {
    namespace codec = boost::beast::detail::base64;
    std::string text(codec::encoded_size(bytes.size()), '\0');
    codec::encode(text.data(), bytes.data(), bytes.size());
    return text;
}

json::object contents_json(std::string_view uri, std::string_view mime_type, std::string_view content, bool binary) {
    json::object contents{{"uri", uri}, {binary ? "blob" : "text", binary ? base64(content) : std::string(content)}};
    if (!mime_type.empty()) contents["mimeType"] = mime_type;
    return contents;
}

json::array tools_json(std::span<const Tool* const> tools) {
    json::array listed;
    for (const Tool* tool : tools) {
        const bool changes_things = (tool->capabilities & (KERF_CAN_WRITE | KERF_CAN_EXEC)) != 0;
        json::object annotations{{"readOnlyHint", !changes_things},
                                 {"openWorldHint", (tool->capabilities & (KERF_CAN_EXEC | KERF_CAN_NETWORK)) != 0}};
        if (changes_things) annotations["destructiveHint"] = (tool->flags & KERF_TOOL_DESTRUCTIVE) != 0;
        json::object entry{{"name", tool->name}, {"description", tool->description}};
        entry["inputSchema"] = json::parse(tool->input_schema);
        entry["annotations"] = std::move(annotations);
        listed.emplace_back(std::move(entry));
    }
    return listed;
}

json::object reply_json(const Reply& reply, std::string_view version) {
    json::object result;
    json::array& content = result["content"].emplace_array();
    for (const Block& block : reply.blocks()) {
        if (block.kind != Block::Kind::link || version >= first_with_links)
            content.emplace_back(block_json(block, version));
    }
    if (reply.failed()) result["isError"] = true;
    return result;
}

}  // namespace kerf::host
