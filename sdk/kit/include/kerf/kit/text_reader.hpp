#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "kerf/cpp/files.hpp"
#include "kerf/kit/encoding.hpp"

namespace kerf::kit {

/// Memory that serves one file after another. Unlike a string, it is not cleared when it grows.
class ReadBuffer {
public:
    char* data() { return data_.get(); }
    size_t capacity() const { return capacity_; }
    void reserve(size_t capacity, size_t keep);

private:
    std::unique_ptr<char[]> data_;
    size_t capacity_ = 0;
};

/// Some whole lines, or one piece of a line that is too long to hold.
struct Chunk {
    std::string_view text;
    bool is_piece = false;
    bool starts_line = true;
    bool ends_line = true;  // if so, a piece includes the line end
    size_t repeated = 0;    // how many of a piece's first bytes ended the piece before, so that matches may span both
};

/// Reads a file of any size as UTF-8 chunks, in bounded memory. No mmap: a truncated file would kill the server.
class TextReader {
public:
    /// A file of up to `hold` bytes is read in one piece.
    TextReader(File file, const EncodingName& encoding, ReadBuffer& buffer, size_t hold = 0);

    bool is_binary() const { return encoding_.is_binary({buffer_.data(), filled_}); }
    const kerf_stat& stat() const { return stat_; }
    const Encoding& encoding() const { return encoding_; }
    bool met_bad_bytes() const { return decoder_ && decoder_->met_bad_bytes(); }

    /// All of the text, if the first read took it in.
    std::optional<std::string_view> whole() const { return whole_; }

    /// The chunk lives until the next call.
    std::optional<Chunk> next();

private:
    void fill();
    void grow(size_t limit);
    size_t decode_into(char* out, size_t room);
    Chunk next_piece(std::string_view text);

    std::optional<File> file_;  // until its end is read
    kerf_stat stat_;
    ReadBuffer& buffer_;
    Encoding encoding_;
    std::optional<Decoder> decoder_;
    std::string undecoded_;
    size_t size_;  // of the part of the buffer in use
    size_t begin_ = 0;
    size_t filled_ = 0;
    size_t repeated_ = 0;
    bool in_long_line_ = false;
    std::optional<std::string_view> whole_;
};

}  // namespace kerf::kit
