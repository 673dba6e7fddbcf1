#include "login.hpp"

#include <memory>

#include "keys.hpp"

namespace kerf::sftp {
namespace {

class Login {
public:
    Login(LIBSSH2_SESSION* session, const Route& route, const Deadline& deadline)
        : session_(session), route_(route), user_(route.target.user), deadline_(deadline) {
        for (const std::string& path : route.config.key_files()) files_.emplace_back(path);
    }

    void run() {
        const char* methods = libssh2_userauth_list(session(), user_.data(), static_cast<unsigned>(user_.size()));
        // Some servers know the user by the network, and ask for nothing.
        if (libssh2_userauth_authenticated(session_) != 0) return;
        if (methods != nullptr && std::string_view(methods).find("publickey") == std::string_view::npos)
            throw unreachable(route_.target.text() +
                              " takes no keys, and kerf logs in with nothing else. Set PubkeyAuthentication there");
        if (try_agent() ||
            std::any_of(files_.begin(), files_.end(), [&](const KeyFile& file) { return try_file(file); }))
            return;
        throw unreachable(
            fmt::format("authentication as {} failed.{} Name the right key with --ssh-key or IdentityFile, or add its "
                        "public half to "
                        "authorized_keys there",
                        route_.target.text(), outcomes_.empty() ? " No key was found." : outcomes_));
    }

private:
    /// For one more exchange.
    LIBSSH2_SESSION* session() const {
        if (deadline_.has_passed()) throw deadline_.missed_by(route_.target.text());
        libssh2_session_set_timeout(session_, deadline_.milliseconds_left());
        return session_;
    }

    bool try_agent() {
        const std::string socket = route_.config.agent();
        if (socket.empty()) return false;
        const std::unique_ptr<LIBSSH2_AGENT, void (*)(LIBSSH2_AGENT*)> agent(libssh2_agent_init(session_),
                                                                             libssh2_agent_free);
        if (!agent) throw std::bad_alloc();
        libssh2_agent_set_identity_path(agent.get(), socket.c_str());
        if (libssh2_agent_connect(agent.get()) != 0 || libssh2_agent_list_identities(agent.get()) != 0) {
            outcomes_ += fmt::format(" The agent at {} does not answer.", socket);
            return false;
        }
        for (libssh2_agent_publickey* key = nullptr; libssh2_agent_get_identity(agent.get(), &key, key) == 0;) {
            const std::string_view public_key(reinterpret_cast<const char*>(key->blob), key->blob_len);
            const auto is_same = [&](const KeyFile& file) { return file.public_key == public_key; };
            if (route_.config.is_on("identitiesonly") && std::none_of(files_.begin(), files_.end(), is_same)) continue;
            session();
            const int result = libssh2_agent_userauth(agent.get(), user_.c_str(), key);
            if (result == 0) return true;
            note_failure(fmt::format("The agent's key {}", key->comment), key_type(public_key) == "ssh-rsa", result);
            // Each try counts against the server's MaxAuthTries.
            std::erase_if(files_, is_same);
        }
        return false;
    }

    bool try_file(const KeyFile& file) {
        const std::string subject = "The key " + file.path;
        if (file.is_locked) {
            outcomes_ += fmt::format(" {} needs a passphrase: load it into ssh-agent with ssh-add.", subject);
        } else if (file.is_private) {
            const int result = libssh2_userauth_publickey_fromfile_ex(
                session(), user_.data(), static_cast<unsigned>(user_.size()), nullptr, file.path.c_str(), "");
            if (result == 0) return true;
            note_failure(subject, file.is_rsa, result);
        } else if (access(file.path.c_str(), F_OK) == 0) {
            outcomes_ += fmt::format(" {} is unreadable, or no private key.", file.path);
        }
        return false;
    }

    void note_failure(const std::string& subject, bool is_rsa, int result) {
        if (result == LIBSSH2_ERROR_TIMEOUT) throw deadline_.missed_by(route_.target.text());
        if (is_rsa && !has_modern_rsa()) {
            outcomes_ += fmt::format(
                " {} is an RSA key, which takes libssh2 1.11, and this is {}: make an Ed25519 key with ssh-keygen -t "
                "ed25519, or upgrade libssh2.",
                subject, libssh2_version(0));
        } else if (result == LIBSSH2_ERROR_FILE) {
            outcomes_ +=
                fmt::format(" {} is of a kind that libssh2 cannot read: load it into ssh-agent with ssh-add.", subject);
        } else {
            outcomes_ += fmt::format(" {} was not accepted.", subject);
        }
    }

    LIBSSH2_SESSION* session_;
    const Route& route_;
    const std::string& user_;
    const Deadline& deadline_;
    std::vector<KeyFile> files_;
    std::string outcomes_;
};

}  // namespace

void log_in(LIBSSH2_SESSION* session, const Route& route, const Deadline& deadline) {
    Login(session, route, deadline).run();
}

}  // namespace kerf::sftp
