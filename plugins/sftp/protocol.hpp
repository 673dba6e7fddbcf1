// SFTP version 3 (draft-ietf-secsh-filexfer-02), with the extensions in OpenSSH's PROTOCOL file.
#pragma once

#include <optional>

#include "kerf/abi/tree.h"
#include "wire.hpp"

namespace kerf::sftp {

enum class Type : uint8_t {
    init = 1,
    version = 2,
    open = 3,
    close = 4,
    read = 5,
    write = 6,
    lstat = 7,
    fstat = 8,
    setstat = 9,
    fsetstat = 10,
    opendir = 11,
    readdir = 12,
    remove = 13,
    mkdir = 14,
    rmdir = 15,
    realpath = 16,
    rename = 18,
    readlink = 19,
    symlink = 20,
    status = 101,
    handle = 102,
    data = 103,
    name = 104,
    attributes = 105,
    extended = 200,
    extended_reply = 201
};

/// `failure` stands for every errno that has no code of its own.
enum class Status : uint32_t { ok = 0, end = 1, missing = 2, denied = 3, failure = 4, invalid = 5, unsupported = 8 };

constexpr uint32_t for_reading = 0x01;
constexpr uint32_t for_writing = 0x02;
constexpr uint32_t as_new_file = 0x08 | 0x20;

constexpr std::string_view posix_rename_extension = "posix-rename@openssh.com";
constexpr std::string_view fsync_extension = "fsync@openssh.com";
constexpr std::string_view limits_extension = "limits@openssh.com";

/// The attributes that a request sets.
struct NewAttributes {
    std::optional<uint64_t> bytes = {};
    uint32_t owner = KERF_KEEP;
    uint32_t group = KERF_KEEP;
    uint32_t mode = KERF_KEEP;
    int64_t modified = 0;
};
void encode(std::string& bytes, const NewAttributes& attributes);
kerf_stat take_attributes(Fields& fields);

/// A server's answer to one request.
class Reply {
public:
    /// `packet` is without its length.
    explicit Reply(std::string packet) : packet_(std::move(packet)) {}

    /// `ok` too for an answer that is no status.
    Status status() const;
    Error error() const;
    void require_ok() const { fields(Type::status); }
    /// Throws Error unless it is of that type. The result borrows from this.
    Fields fields(Type expected) const;

    std::string handle() const { return std::string(fields(Type::handle).text()); }
    std::string name() const;
    /// KERF_ABSENT for what is missing.
    kerf_stat stat() const;

private:
    std::string packet_;
};

}  // namespace kerf::sftp
