#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace kerf::host {
class Server;
class Session;
}  // namespace kerf::host

namespace kerf::testing {

struct Answer {
    bool failed;
    std::string text;
};

std::string json_string(std::string_view text);

/// The host and its real plugins in this process, working on the file `f` in a scratch folder.
class Workbench {
public:
    enum class History { kept, none };

    explicit Workbench(History history);
    ~Workbench();

    /// Starts a session that has been shown nothing.
    void new_session();
    Answer call(std::string_view tool, std::string_view arguments);

    void write(std::string_view bytes) const;
    std::string read() const;

private:
    std::filesystem::path folder_;
    std::unique_ptr<host::Server> server_;
    std::shared_ptr<host::Session> session_;
};

}  // namespace kerf::testing
