#include "command_words.hpp"

#include <algorithm>
#include <utility>

namespace kerf::shell {
namespace {

bool is_one_of(char byte, std::string_view set) { return set.find(byte) != std::string_view::npos; }

bool starts_with_assignment(std::string_view text) {
    const auto fits = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
    const auto* after_name = std::find_if_not(text.begin(), text.end(), fits);
    return after_name != text.begin() && after_name != text.end() && *after_name == '=';
}

class Splitter {
public:
    explicit Splitter(std::string_view line) : rest_(line) {}

    std::optional<std::vector<Command>> split() {
        while (!rest_.empty()) {
            if (skip("&&") || skip("||") || skip(";") || skip("\n")) {
                end_command();
            } else if (rest_.front() == '#') {
                rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
            } else if (!skip(" ") && !skip("\t") && !skip("\r") && !skip("\\\n") && !read_word()) {
                return std::nullopt;
            }
        }
        end_command();
        return std::move(commands_);
    }

private:
    bool skip(std::string_view token) {
        const bool found = rest_.starts_with(token);
        if (found) rest_.remove_prefix(token.size());
        return found;
    }

    char take() {
        const char byte = rest_.front();
        rest_.remove_prefix(1);
        return byte;
    }

    bool at_word_end() const {
        return rest_.empty() || is_one_of(rest_.front(), " \t\r\n;") || rest_.starts_with("&&") ||
               rest_.starts_with("||");
    }

    /// False if the line turns out to do more.
    bool read_word() {
        Word& word = command_.emplace_back();
        word.assignment = starts_with_assignment(rest_);
        char quote = 0;
        while (quote != 0 ? !rest_.empty() : !at_word_end()) {
            const char byte = take();
            if (quote != 0 ? byte == quote : is_one_of(byte, "'\"")) {
                quote = quote != 0 ? '\0' : byte;
            } else if (quote == '\'') {
                word.text += byte;
            } else if (byte == '\\' && !rest_.empty() && (quote == 0 || is_one_of(rest_.front(), "\\\"$`\n"))) {
                if (const char escaped = take(); escaped != '\n') word.text += escaped;
            } else if (does_more(byte, quote)) {
                return false;
            } else {
                const bool is_variable = byte == '$' && !rest_.empty() && !is_one_of(rest_.front(), "\" \n");
                word.expands = word.expands || is_variable || (quote == 0 && is_one_of(byte, "*?[{"));
                word.text += byte;
            }
        }
        return quote == 0;
    }

    bool does_more(char byte, char quote) const {
        if (byte == '$') return rest_.starts_with('(') || (quote == 0 && rest_.starts_with('\''));
        return byte == '`' || (quote == 0 && is_one_of(byte, "|&<>()"));
    }

    void end_command() {
        if (!command_.empty()) commands_.push_back(std::exchange(command_, {}));
    }

    std::string_view rest_;
    Command command_;
    std::vector<Command> commands_;
};

}  // namespace

std::optional<std::vector<Command>> simple_commands(std::string_view line) { return Splitter(line).split(); }

}  // namespace kerf::shell
