#pragma once

#include <deque>

#include "link.hpp"

namespace kerf::sftp {

/// An open file or folder on the server. Closing it waits for nothing.
class Handle {
public:
    Handle(std::shared_ptr<Connection> connection, const Reply& opened)
        : connection_(std::move(connection)), name_(opened.handle()) {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (open_) guarded(nullptr, [&] { close(); });
    }

    template <class... Values>
    Pending send(Type type, const Values&... values) const {
        return connection_->send(type, name_, values...);
    }
    Pending sync() const { return connection_->send(Type::extended, fsync_extension, name_); }
    Pending close() {
        open_ = false;
        return send(Type::close);
    }
    const Connection& connection() const { return *connection_; }

private:
    std::shared_ptr<Connection> connection_;
    std::string name_;
    bool open_ = true;
};

/// Reads a regular file from its start, asking further ahead the longer it goes on. It outlasts a dropped connection.
class FileReader {
public:
    /// `expected_bytes` lets the first pieces be asked for before the true size is known.
    FileReader(Link& link, std::string path, uint64_t expected_bytes);

    const kerf_stat& stat() const { return stat_; }
    size_t read(char* buffer, size_t capacity);

private:
    struct Piece {
        Pending data;
        uint32_t bytes;
    };

    kerf_stat open(const std::shared_ptr<Connection>& connection);
    void ask_ahead();
    void take_piece();

    Link& link_;
    const std::string path_;
    kerf_stat stat_{};
    std::optional<Handle> handle_;
    std::deque<Piece> pieces_;
    uint64_t taken_ = 0;  // the offset of the first of `pieces_`
    uint64_t asked_ = 0;  // and of their end
    std::optional<Reply> current_;
    std::string_view unread_;  // of `current_`
    bool at_end_ = false;
};

/// Writes a file from its start, with many pieces in flight.
class FileWriter {
public:
    /// With `must_match`, attributes that cannot be set fail it with KERF_UNSUPPORTED.
    FileWriter(std::shared_ptr<Connection> connection, const Reply& opened, const NewAttributes& attributes,
               bool must_match)
        : handle_(std::move(connection), opened), attributes_(attributes), must_match_(must_match) {}

    void write(std::string_view bytes);
    void finish(bool durable);

private:
    void confirm_all_but(size_t count);

    Handle handle_;
    const NewAttributes attributes_;  // if it has `bytes`, the file is cut off after what was written
    const bool must_match_;
    uint64_t written_ = 0;
    std::deque<Pending> unconfirmed_;
};

/// As Reply::require_ok(), for a request that takes room on the server's disk.
void require_stored(const Reply& reply);

}  // namespace kerf::sftp
