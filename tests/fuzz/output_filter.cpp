#include "shell/output_filter.hpp"

#include <algorithm>

#include "target.hpp"

namespace {

constexpr size_t row_bytes = 32;

std::string filtered(std::string_view bytes, size_t piece) {
    kerf::shell::OutputFilter filter(row_bytes);
    std::string rows;
    for (; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size())))
        filter.feed(bytes.substr(0, piece), rows);
    return rows + filter.unfinished();
}

void try_input(std::string_view bytes) {
    const std::string rows = filtered(bytes, SIZE_MAX);
    require(rows == filtered(bytes, 1 + bytes.size() % 7), "splitting the input changes nothing");
    require(rows.empty() || rows.ends_with('\n'), "every row is ended");
    for (std::string_view rest = rows; !rest.empty();) {
        std::string_view row = first_line(rest);
        if (row.ends_with('\r')) row.remove_suffix(1);
        require(row.size() <= row_bytes, "a row is bounded");
        require(std::none_of(row.begin(), row.end(), [](unsigned char byte) { return byte < ' ' && byte != '\t'; }),
                "no control byte is left");
    }
}

}  // namespace

FUZZ_TARGET(try_input)
