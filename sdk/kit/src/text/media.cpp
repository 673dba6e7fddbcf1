#include "kerf/kit/media.hpp"

#include <array>

namespace kerf::kit {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view type;
    std::string_view start;
    std::string_view at_eight = {};
};

constexpr std::array<Signature, 13> signatures{{{"image/png", "\x89PNG\r\n\x1A\n"},
                                                {"image/jpeg", "\xFF\xD8\xFF"},
                                                {"image/gif", "GIF87a"},
                                                {"image/gif", "GIF89a"},
                                                {"image/webp", "RIFF", "WEBP"},
                                                {"audio/wav", "RIFF", "WAVE"},
                                                {"audio/aiff", "FORM", "AIFF"},
                                                {"audio/mp4", "\0\0\0"sv, "M4A "},
                                                {"audio/ogg", "OggS"},
                                                {"audio/flac", "fLaC"},
                                                {"audio/mpeg", "ID3"},
                                                {"audio/mpeg", "\xFF\xFB"},
                                                {"audio/mpeg", "\xFF\xF3"}}};

}  // namespace

std::optional<std::string_view> media_type(std::string_view first_bytes) {
    const std::string_view later = first_bytes.substr(std::min<size_t>(8, first_bytes.size()));
    for (const Signature& signature : signatures) {
        if (first_bytes.starts_with(signature.start) && later.starts_with(signature.at_eight)) return signature.type;
    }
    return std::nullopt;
}

}  // namespace kerf::kit
