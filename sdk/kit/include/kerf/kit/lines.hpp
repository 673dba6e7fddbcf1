// Text as lines. A line ends in LF or CRLF, which is not part of it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kerf::kit {

constexpr std::string_view without_line_end(std::string_view line) {
    if (!line.ends_with('\n')) return line;
    return line.substr(0, line.size() - (line.ends_with("\r\n") ? 2 : 1));
}

/// Removes the first line from `text` and returns it without its end.
constexpr std::string_view take_line(std::string_view& text) {
    const size_t newline = text.find('\n');
    const std::string_view line = text.substr(0, newline == std::string_view::npos ? newline : newline + 1);
    text.remove_prefix(line.size());
    return without_line_end(line);
}

/// One final line end is optional: "" has no lines and "\n" has one.
std::vector<std::string_view> split_lines(std::string_view text);

size_t count_newlines(std::string_view text);
size_t count_lines(std::string_view text);

/// Without blanks and line ends on either side.
std::string_view trimmed(std::string_view text);

/// Random access to the lines of a text under 4 GiB, which it borrows. Indices count from 0.
class Lines {
public:
    explicit Lines(std::string_view text);

    std::string_view text() const { return text_; }
    size_t size() const { return starts_.size() - 1; }
    std::string_view operator[](size_t index) const { return without_line_end(with_end(index)); }
    std::string_view with_end(size_t index) const {
        return text_.substr(start(index), start(index + 1) - start(index));
    }

    /// `index` may be size(), for the end of the text.
    size_t start(size_t index) const { return starts_[index]; }
    /// The line that holds this byte. The end of the text belongs to an unfinished last line, else to size().
    size_t index_at(size_t offset) const;
    /// The line end for new lines at this line: its own, else the nearest before it, else `otherwise`.
    std::string_view line_end_near(size_t index, std::string_view otherwise = "\n") const;

private:
    std::string_view text_;
    std::vector<uint32_t> starts_;
};

}  // namespace kerf::kit
