#pragma once

#include <optional>
#include <string_view>

namespace kerf::kit {

constexpr size_t max_media_bytes = 5'000'000;

/// The MIME type of an image or sound that model hosts take, from its first bytes.
std::optional<std::string_view> media_type(std::string_view first_bytes);

}  // namespace kerf::kit
