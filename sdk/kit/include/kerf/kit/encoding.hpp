// Between a file's bytes and UTF-8.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace kerf::kit {

/// An `encoding` argument: an iconv name, or nothing.
using EncodingName = std::optional<std::string>;

/// How one file's bytes are text.
struct Encoding {
    /// From the file's first bytes, whose BOM decides if it has one. An empty file gets the BOM that its encoding
    /// needs. Throws Error for a name that iconv does not know.
    static Encoding of(std::string_view first_bytes, const EncodingName& asked);

    /// Whether text that starts like this, after decoding, is no text at all.
    bool is_binary(std::string_view text) const;

    std::string name = {};  // empty for UTF-8, whose bytes are taken as they are
    std::string_view bom = {};
};

/// Decodes a stream. Bytes that the encoding does not have become U+FFFD.
class Decoder {
public:
    explicit Decoder(const std::string& encoding);

    /// Moves as much from `bytes` to `out` as fits, and returns the size written. A character that is cut short
    /// stays in `bytes` unless they are the `last`.
    size_t decode(std::string_view& bytes, char* out, size_t capacity, bool last);

    std::string decode_all(std::string_view bytes);

    bool met_bad_bytes() const { return met_bad_bytes_; }

private:
    std::unique_ptr<void, int (*)(void*)> converter_;
    size_t unit_;  // how many bytes to skip at a bad one
    bool met_bad_bytes_ = false;
};

/// Throws Error, naming the character, if the encoding cannot hold the text.
std::string encode(std::string_view text, const std::string& encoding);

}  // namespace kerf::kit
