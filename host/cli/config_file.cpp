#include "cli/config_file.hpp"

#include <fmt/core.h>

#include <CLI/Config.hpp>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "files/path_text.hpp"
#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::host {
namespace {

/// Whether a line without its comment is blank, a [table], or a key with a value.
bool is_statement(const std::string& text) {
    const std::string line = CLI::detail::trim_copy(text);
    if (line.empty() || line.starts_with('[')) return line.empty() || line.ends_with(']');
    const size_t equals = line.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == line.size()) return false;
    const char first = CLI::detail::trim_copy(line.substr(equals + 1)).front();
    return first == '[' ? line.ends_with(']') : (first != '"' && first != '\'') || line.ends_with(first);
}

/// CLI11 2.1 takes a # inside a string for a comment, and misreads comments and nesting in arrays. So it gets text
/// without comments, in which each array is flat and on one line. It also finds a meaning in any line, so those that
/// are not TOML stop here.
std::string simplified(std::string_view text, const std::string& file) {
    std::string plain;
    size_t depth = 0;
    const auto refuse = [&](size_t at, std::string_view what) {
        throw Error(
            fmt::format("--config {}, line {}: {}", file, 1 + std::count(text.begin(), text.begin() + at, '\n'), what));
    };
    const auto end_line = [&](size_t at) {
        if (!is_statement(plain.substr(plain.rfind('\n') + 1))) refuse(at, "write key = value, or [plugin]");
    };
    for (size_t at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        if (byte == '\n' && depth == 0) end_line(at);
        if (byte == '"' || byte == '\'') {
            const size_t end = text.find_first_of(byte == '"' ? "\"\\\n" : "'\n", at + 1);
            if (end == std::string_view::npos || text[end] == '\n') refuse(at, "a string is not closed");
            if (text[end] == '\\') refuse(at, "write a string that holds a backslash or a quote in single quotes");
            plain += text.substr(at, end + 1 - at);
            at = end;
        } else if (byte == '#') {
            at = std::min(text.find('\n', at), text.size()) - 1;
        } else if (byte == '[' || byte == ']') {
            if (byte == ']' && depth == 0) refuse(at, "a ] has no [");
            if (byte == ']' && depth == 1 && plain.ends_with(',')) plain.pop_back();
            if ((byte == '[' ? depth++ : --depth) == 0) plain += byte;
        } else if (byte == '\0') {
            refuse(at, "the file is not UTF-8");
        } else if (depth == 0 || std::isspace(static_cast<unsigned char>(byte)) == 0) {
            if (byte != ',' || !plain.ends_with(',')) plain += byte;
        }
    }
    if (depth > 0) refuse(text.size(), "a [ is not closed");
    end_line(text.size());
    return plain;
}

}  // namespace

std::vector<ConfigEntry> read_config_file(const std::string& file) {
    if (file.empty()) return {};
    const std::string path = absolute_local_path(file);
    const std::ifstream input(path);
    if (!input || std::filesystem::is_directory(path)) throw Error(fmt::format("--config {} cannot be read.", file));
    const std::string text = (std::ostringstream() << input.rdbuf()).str();
    std::istringstream plain(simplified(kit::without_bom(text), file));

    CLI::ConfigTOML format;
    format.comment('\0');
    std::vector<ConfigEntry> entries;
    for (CLI::ConfigItem& item : static_cast<const CLI::Config&>(format).from_config(plain)) {
        if (item.name == "++" || item.name == "--") continue;  // CLI11's marks for a table's start and end
        std::replace(item.name.begin(), item.name.end(), '_', '-');
        entries.push_back({CLI::detail::join(item.parents, "."), item.name, item.inputs});
    }
    return entries;
}

}  // namespace kerf::host
