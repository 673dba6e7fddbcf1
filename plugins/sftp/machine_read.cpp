#include "machine.hpp"

namespace kerf::sftp {
namespace {

constexpr kerf_traits traits{sizeof traits, 1, 32};
constexpr size_t max_batches_in_flight = 32;

/// False after the last batch.
bool take_entries(const Reply& batch, std::vector<Machine::Entry>& entries) {
    if (batch.status() == Status::end) return false;
    Fields fields = batch.fields(Type::name);
    for (uint32_t left = fields.number(); left > 0; --left) {
        const std::string_view name = fields.text();
        fields.text();  // as ls -l would print it
        const kerf_stat stat = take_attributes(fields);
        if (name != "." && name != "..") entries.push_back({std::string(name), stat});
    }
    return true;
}

}  // namespace

Machine::Machine(const Route& route, const Deadline& deadline)
    : link_(route, deadline),
      origin_(route.origin()),
      identity_(route.identity()),
      home_(link_.connection()->home()),
      description_{sizeof description_, this, borrow(origin_), borrow(identity_), borrow(home_), &traits} {}

void Machine::stat(std::span<const kerf_str> paths, const std::function<void(const kerf_stat&)>& receive) {
    link_.reading([&](const auto& connection) {
        std::vector<Pending> answers;
        for (const kerf_str path : paths) answers.push_back(connection->send(Type::lstat, view(path)));
        for (Pending& answer : answers) {
            receive(answer.get().stat());
            paths = paths.subspan(1);
        }
    });
}

std::string Machine::read_link(std::string_view path) {
    std::string target = ask(Type::readlink, path).name();
    if (target.find('\0') != std::string::npos) throw Error("the server sent a malformed message");
    return target;
}

std::vector<Machine::Entry> Machine::list(std::string_view path) {
    return link_.reading([&](const auto& connection) {
        Pending itself = connection->send(Type::lstat, path);
        const Handle folder(connection, connection->send(Type::opendir, path).get());
        if (itself.get().stat().kind != KERF_FOLDER) throw system_error(ENOTDIR);
        // Most folders fit one batch, and a second request finds their end in the same round trip.
        std::vector<Entry> entries;
        std::deque<Pending> batches;
        for (size_t wanted = 2;; batches.pop_front()) {
            while (batches.size() < wanted) batches.push_back(folder.send(Type::readdir));
            if (!take_entries(batches.front().get(), entries)) return entries;
            wanted = std::min(1 + entries.size() / 32, max_batches_in_flight);
        }
    });
}

kerf_stat Machine::require_regular(std::string_view path) {
    const kerf_stat found = stat(path);
    if (found.kind == KERF_ABSENT) throw system_error(ENOENT);
    if (found.kind != KERF_FILE) throw Error("it is not a regular file");
    return found;
}

std::unique_ptr<FileReader> Machine::open(std::string_view path, const kerf_entry* listed) {
    const uint64_t bytes = listed != nullptr ? static_cast<uint64_t>(adopt(listed).bytes) : require_regular(path).bytes;
    return std::make_unique<FileReader>(link_, std::string(path), bytes);
}

}  // namespace kerf::sftp
