#include "equivalent_call.hpp"

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <map>

#include "kerf/kit/ascii.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::shell {
namespace {

namespace json = boost::json;

constexpr size_t max_call_bytes = 400;  // it may have to fit in a hint

struct Uncommon {};

void expect(bool common) {
    if (!common) throw Uncommon{};
}

int64_t number(std::string_view text) {
    const int64_t value = kit::parse_number<int64_t>(text).value_or(0);
    expect(value > 0);
    return value;
}

/// A command's options and operands. `-20` counts as `-n 20`, and `--include=X` as `-g X`.
struct Parsed {
    Parsed(const Command& words, std::string_view flags, std::string_view with_value) {
        for (auto word = words.begin(); word != words.end(); ++word) {
            std::string_view text = word->text;
            if (text.starts_with("--include=")) {
                expect(options.emplace('g', text.substr(text.find('=') + 1)).second);
            } else if (text.size() < 2 || text[0] != '-') {
                operands.push_back(word->text);
            } else if (std::isdigit(static_cast<unsigned char>(text[1])) != 0 && with_value.starts_with('n')) {
                options['n'] = text.substr(1);
            } else {
                for (text.remove_prefix(1); !text.empty() && flags.find(text[0]) != std::string_view::npos;
                     text.remove_prefix(1))
                    options[text[0]];
                if (text.empty()) continue;
                expect(with_value.find(text[0]) != std::string_view::npos &&
                       (text.size() > 1 || ++word != words.end()));
                expect(options.emplace(text[0], text.size() > 1 ? text.substr(1) : word->text).second);
            }
        }
    }

    bool has(char option) const { return options.contains(option); }

    std::string only_path(const std::string& folder, size_t index = 0) const {
        expect(operands.size() == index + 1);
        return seen_from(folder, operands[index]);
    }

    std::map<char, std::string> options;
    std::vector<std::string> operands;
};

json::object whole_files(const Command& words, const std::string& folder) {
    const Parsed parsed(words, "n", "");
    if (parsed.operands.size() < 2) return {{"path", parsed.only_path(folder)}};
    json::array paths;
    for (const std::string& path : parsed.operands) paths.emplace_back(seen_from(folder, path));
    return {{"paths", paths}};
}

json::object one_end(bool head, const Command& words, const std::string& folder) {
    const Parsed parsed(words, "", "n");
    const std::string count = parsed.has('n') ? parsed.options.at('n') : "10";
    if (head) return {{"path", parsed.only_path(folder)}, {"start", 1}, {"end", number(count)}};
    return {{"path", parsed.only_path(folder)},
            {"start", count.starts_with('+') ? number(count.substr(1)) : -number(count)}};
}

/// In a basic regular expression these are special with a backslash, and plain without.
std::string from_basic_regex(std::string_view basic) {
    std::string regex;
    for (size_t index = 0; index < basic.size(); ++index) {
        const bool escaped = basic[index] == '\\' && index + 1 < basic.size();
        const char byte = basic[escaped ? ++index : index];
        if (escaped && (byte == '<' || byte == '>')) {
            regex += "\\b";
            continue;
        }
        if (escaped != (std::string_view("|(){}+?").find(byte) != std::string_view::npos)) regex += '\\';
        regex += byte;
    }
    return regex;
}

json::object search(std::string_view program, const Command& words, const std::string& folder) {
    Parsed parsed(words, program == "rg" ? "nHsilcwFP" : "rRnHIsilcwEFP", "eCABg");
    if (parsed.has('e')) parsed.operands.insert(parsed.operands.begin(), parsed.options['e']);
    expect(!parsed.operands.empty());
    std::string content = parsed.operands[0];
    const bool basic = program == "grep" && !parsed.has('E') && !parsed.has('P');
    const bool literal = program == "fgrep" || parsed.has('F') ||
                         content.find_first_of(basic ? "\\.*[^$" : "\\.*[^$|(){}+?") == std::string::npos;
    const bool regex = !literal || parsed.has('i') || parsed.has('w');
    if (regex && literal) {
        expect(content.find("\\E") == std::string::npos);
        if (content.find_first_of("\\.*[^$|(){}+?") != std::string::npos) content = "\\Q" + content + "\\E";
    } else if (regex && basic) {
        content = from_basic_regex(content);
    }
    if (parsed.has('w')) content = "\\b(?:" + content + ")\\b";
    if (parsed.has('i')) content = "(?i)" + content;

    std::string paths = parsed.operands.size() == 1 ? folder : seen_from(folder, parsed.operands[1]);
    for (size_t index = 2; index < parsed.operands.size(); ++index)
        paths += '|' + seen_from(folder, parsed.operands[index]);
    json::object call{{"path", paths}, {"content", content}};
    if (regex) call["regex"] = true;
    if (parsed.has('g')) call["pattern"] = parsed.options['g'];
    if (parsed.has('l') || parsed.has('c')) call["output"] = parsed.has('l') ? "files" : "count";
    int64_t context = 0;
    for (const char side : {'A', 'B', 'C'})
        context = std::max(context, parsed.has(side) ? number(parsed.options[side]) : 0);
    if (context > 0) call["context"] = context;
    return call;
}

json::object find(const Command& words, const std::string& folder) {
    const bool has_start = !words.empty() && !words[0].text.starts_with('-');
    json::object call{{"path", has_start ? seen_from(folder, words[0].text) : folder}};
    for (size_t index = has_start ? 1 : 0; index < words.size(); index += 2) {
        expect(index + 1 < words.size());
        const std::string& test = words[index].text;
        const std::string& value = words[index + 1].text;
        expect(test == "-name" || test == "-maxdepth" || (test == "-type" && value == "f"));
        if (test == "-name") expect(call.emplace("pattern", value).second);
        if (test == "-maxdepth") call["max_depth"] = number(value);
    }
    return call;
}

json::object list(const Command& words, const std::string& folder) {
    const Parsed parsed(words, "aAlh1FR", "");
    json::object call{{"path", parsed.operands.empty() ? folder : parsed.only_path(folder)}};
    if (!parsed.has('R')) call["max_depth"] = 1;
    if (parsed.has('a') || parsed.has('A')) call["include_hidden"] = true;
    return call;
}

std::pair<std::string, json::object> sed(const Command& words, const std::string& folder) {
    const Parsed parsed(words, "ni", "");
    const std::string path = parsed.only_path(folder, 1);
    std::string script = parsed.operands[0];
    expect(parsed.has('n') != parsed.has('i') && script.size() > 1);
    if (parsed.has('n')) {
        expect(script.ends_with('p'));
        script.pop_back();
        const std::string last = script.substr(script.find(',') + 1);
        return {"view",
                {{"path", path},
                 {"start", number(script.substr(0, script.find(',')))},
                 {"end", last == "$" ? -1 : number(last)}}};
    }
    const size_t middle = script.find(script[1], 2);
    const size_t end = script.find(script[1], middle + 1);
    expect(script[0] == 's' && middle > 2 && middle != std::string::npos && end != std::string::npos);
    expect(script.find_first_of("\\.*[^$&") == std::string::npos &&
           (script.size() == end + 1 || script.substr(end + 1) == "g"));
    json::object call{{"command", "str_replace"},
                      {"path", path},
                      {"old_text", script.substr(2, middle - 2)},
                      {"new_text", script.substr(middle + 1, end - middle - 1)}};
    if (script.size() > end + 1) call["replace_all"] = true;
    return {"text_editor", call};
}

std::pair<std::string, json::object> translate(std::string_view program, const Command& words,
                                               const std::string& folder) {
    for (const Word& word : words) expect(!word.expands);
    expect(program != "awk");
    if (program == "sed") return sed(words, folder);
    if (program == "find") return {"view", find(words, folder)};
    if (program == "ls") return {"view", list(words, folder)};
    if (program == "head" || program == "tail") return {"view", one_end(program == "head", words, folder)};
    if (program == "rg" || program.ends_with("grep")) return {"view", search(program, words, folder)};
    return {"view", whole_files(words, folder)};
}

}  // namespace

std::string seen_from(std::string_view folder, std::string_view path) {
    if (path == ".") return std::string(folder);
    return path.starts_with('/') || path.starts_with('~') ? std::string(path) : kit::join_path(folder, path);
}

std::optional<ToolCall> equivalent_call(std::string_view program, const Command& arguments, const std::string& folder) {
    try {
        const auto [tool, call] = translate(program, arguments, folder);
        std::string text = json::serialize(call);
        expect(text.size() <= max_call_bytes);
        return ToolCall{tool, std::move(text)};
    } catch (const Uncommon&) {
        return std::nullopt;
    }
}

}  // namespace kerf::shell
