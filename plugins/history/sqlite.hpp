// Just enough C++ over SQLite. A Database is for one thread at a time.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "kerf/cpp/boundary.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace kerf::history {

class DatabaseError : public Error {
public:
    DatabaseError(const std::string& message, int code)
        : Error("The undo history failed: " + message + '.'), code_(code) {}

    bool is_corruption() const;
    bool is_contention() const;

private:
    int code_;
};

/// A statement in use. Bound bytes are borrowed until it ends.
class Query {
public:
    explicit Query(sqlite3_stmt* statement);

    Query& bind(uint64_t number);
    Query& bind(std::string_view bytes);

    /// False when there are no more rows.
    bool step();
    uint64_t number(int column) const;
    std::string_view bytes(int column) const;

private:
    void check(int code) const;

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    int bound_ = 0;
};

class Database {
public:
    explicit Database(const std::string& file);

    /// `sql` must be a literal: its address keys the cache of prepared statements.
    template <class... Values>
    Query query(const char* sql, const Values&... values) {
        Query prepared(prepare(sql));
        (prepared.bind(values), ...);
        return prepared;
    }

    template <class... Values>
    void run(const char* sql, const Values&... values) {
        query(sql, values...).step();
    }

    /// The first column of the first row, or 0.
    template <class... Values>
    uint64_t number(const char* sql, const Values&... values) {
        Query rows = query(sql, values...);
        return rows.step() ? rows.number(0) : 0;
    }

    void run_script(const char* sql);

    /// If `durable`, this and all earlier transactions are on the disk when it returns.
    template <class Body>
    void transaction(bool durable, Body body) {
        begin(durable);
        try {
            body();
            run("COMMIT");
        } catch (...) {
            roll_back();
            throw;
        }
    }

private:
    sqlite3_stmt* prepare(const char* sql);
    void begin(bool durable);
    void roll_back() noexcept;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
    bool durable_ = true;
};

}  // namespace kerf::history
