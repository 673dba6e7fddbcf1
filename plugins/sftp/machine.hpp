#pragma once

#include <span>

#include "remote_file.hpp"

namespace kerf::sftp {

/// The files of one account, as kerf_backend describes them. Safe for all threads.
class Machine {
public:
    /// Connects at once.
    Machine(const Route& route, const Deadline& deadline);

    const kerf_machine& description() const { return description_; }

    struct Entry {
        std::string name;
        kerf_stat stat;
    };

    void stat(std::span<const kerf_str> paths, const std::function<void(const kerf_stat&)>& receive);
    std::string read_link(std::string_view path);
    std::vector<Entry> list(std::string_view path);
    std::unique_ptr<FileReader> open(std::string_view path, const kerf_entry* listed);

    std::unique_ptr<FileWriter> create(std::string_view path, const kerf_attributes& attributes,
                                       std::string_view replaces);
    std::unique_ptr<FileWriter> overwrite(std::string_view path);
    void make_folder(std::string_view path);
    void make_symlink(std::string_view path, std::string_view target);
    void set_folder_attributes(std::string_view path, const kerf_attributes& attributes);
    void rename(std::string_view from, std::string_view to, bool replace);
    void remove(std::string_view path, bool is_folder);
    void sync(std::span<const kerf_str> paths);

private:
    template <class... Values>
    Reply ask(Type type, const Values&... values) {
        return link_.reading([&](const auto& connection) { return connection->send(type, values...).get(); });
    }
    kerf_stat stat(std::string_view path) { return ask(Type::lstat, path).stat(); }
    uint32_t kind(std::string_view path) { return stat(path).kind; }
    /// The server would follow a symlink, and at a FIFO it would hang for good.
    kerf_stat require_regular(std::string_view path);

    /// Sends a change, once. If the connection drops before the answer, `took_effect` looks over a new one.
    template <class... Values>
    Reply change(const std::function<bool()>& took_effect, Type type, const Values&... values);
    void require_made(const Reply& reply, std::string_view path);

    Link link_;
    const std::string origin_, identity_, home_;
    const kerf_machine description_;
};

}  // namespace kerf::sftp
