#include "kerf/kit/schema.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf {

namespace json = boost::json;

struct Argument::Parsing {
    bool strict;
    std::vector<std::string> hints;
};

namespace {

constexpr size_t max_hints = 5;
constexpr double largest_exact_integer = 9e15;

const json::value& value_of(const void* handle) { return *static_cast<const json::value*>(handle); }

/// Null if the text is not JSON.
json::value parse_json(std::string_view text) {
    json::parse_options options;
    options.max_depth = 64;
    json::error_code fault;
    return json::parse(text, fault, {}, options);
}

/// Models often send a number, boolean or array as a string that holds it.
const json::value& unwrapped(const void* handle, json::value& storage) {
    const json::value& value = value_of(handle);
    return value.is_string() ? storage = parse_json(value.get_string()) : value;
}

std::optional<int64_t> whole_number(const json::value& value) {
    if (value.is_int64()) return value.get_int64();
    if (value.is_uint64()) return INT64_MAX;
    if (!value.is_double()) return std::nullopt;
    const double number = value.get_double();
    if (number != std::trunc(number)) return std::nullopt;
    return static_cast<int64_t>(std::clamp(number, -largest_exact_integer, largest_exact_integer));
}

std::string member_name(const std::string& object, std::string_view member) {
    return object + (object.empty() ? "" : ".") + kit::abridged(member, 60);
}

}  // namespace

bool Argument::is_null() const { return value_of(json_).is_null(); }

bool Argument::is_array() const {
    json::value storage;
    return unwrapped(json_, storage).is_array();
}

std::string Argument::text() const {
    if (!value_of(json_).is_string()) refuse("a string");
    return std::string(std::string_view(value_of(json_).get_string()));
}

bool Argument::boolean() const {
    json::value storage;
    const json::value& value = unwrapped(json_, storage);
    if (!value.is_bool()) refuse("true or false");
    return value.get_bool();
}

int64_t Argument::integer() const {
    json::value storage;
    const auto number = whole_number(unwrapped(json_, storage));
    if (!number) refuse("a whole number");
    return *number;
}

uint64_t Argument::count() const {
    const int64_t number = integer();
    if (number < 0) refuse("0 or more");
    return static_cast<uint64_t>(number);
}

kit::Position Argument::position() const {
    const json::value& value = value_of(json_);
    if (const auto number = whole_number(value)) return {*number};
    const auto parsed = value.is_string() ? kit::Position::parse(value.get_string()) : std::nullopt;
    if (!parsed) refuse("a line id such as \"12:4b\", or a line number");
    return *parsed;
}

size_t Argument::choice(const std::vector<std::string_view>& names) const {
    const json::value& value = value_of(json_);
    std::string listed;
    for (size_t index = 0; index < names.size(); ++index) {
        if (value.is_string() && std::string_view(value.get_string()) == names[index]) return index;
        listed.append(index == 0 ? "one of " : ", ").append(names[index]);
    }
    refuse(listed);
}

void Argument::each_item(const std::function<void(const Argument&)>& visit) const {
    json::value storage;
    const json::array* items = unwrapped(json_, storage).if_array();
    if (items == nullptr) refuse("an array");
    for (size_t index = 0; index < items->size(); ++index) {
        visit(Argument(&(*items)[index], fmt::format("{}[{}]", where_, index), parsing_));
    }
}

void Argument::refuse(std::string_view expected) const {
    throw Error(fmt::format("{} must be {}, not {}.", where_.empty() ? "The arguments" : '`' + where_ + '`', expected,
                            kit::abridged(json::serialize(value_of(json_)), 80)));
}

std::string Fields::choice_schema(const std::vector<std::string_view>& names) {
    return json::serialize(json::object{{"type", "string"}, {"enum", json::array(names.begin(), names.end())}});
}

std::string Fields::json_schema() const {
    json::object properties;
    json::array required;
    for (const Field& field : fields_) {
        json::value& property = properties[field.name] = json::parse(field.schema);
        if (!field.description.empty()) property.as_object()["description"] = field.description;
        if (field.required) required.emplace_back(field.name);
    }
    json::object schema{{"type", "object"}};
    schema["properties"] = std::move(properties);
    if (!required.empty()) schema["required"] = std::move(required);
    return json::serialize(schema);
}

void Fields::read(void* target, const Argument& object) const {
    json::value storage;
    const json::object* members = unwrapped(object.json_, storage).if_object();
    if (members == nullptr) object.refuse("an object");

    for (const auto& member : *members) {
        const std::string_view name = member.key();
        const auto known = [&](const Field& field) { return field.name == name; };
        if (member.value().is_null() || std::any_of(fields_.begin(), fields_.end(), known)) continue;
        if (object.parsing_.hints.size() == max_hints) break;
        std::vector<std::string> names;
        for (const Field& field : fields_) names.push_back(field.name);
        const auto nearest = kit::nearest_name(name, names);
        std::string advice = nearest ? fmt::format(" The nearest real one is `{}`.", *nearest) : "";
        // Where even that is far off, it was no slip, and the list saves another guess.
        if (nearest && !kit::nearest_name(name, names, name.size() / 2))
            advice += fmt::format(" All are: {}.", fmt::join(names, ", "));
        const std::string unknown = member_name(object.where_, name);
        if (object.parsing_.strict)
            throw Error(fmt::format("Unknown argument `{}`; nothing was done.{}", unknown, advice));
        object.parsing_.hints.push_back(fmt::format("Unknown argument `{}` was ignored.{}", unknown, advice));
    }
    for (const Field& field : fields_) {
        const json::value* value = members->if_contains(field.name);
        if (value != nullptr && !value->is_null()) {
            field.assign(target, Argument(value, member_name(object.where_, field.name), object.parsing_));
        } else if (field.required) {
            throw Error(fmt::format("Missing argument `{}`{}{}", member_name(object.where_, field.name),
                                    field.description.empty() ? "." : ": ", field.description));
        }
    }
}

std::vector<std::string> Fields::parse(void* target, std::string_view text, bool strict) const {
    const json::value arguments = parse_json(text);
    Argument::Parsing parsing{strict, {}};
    read(target, Argument(&arguments, "", parsing));
    return std::move(parsing.hints);
}

}  // namespace kerf
