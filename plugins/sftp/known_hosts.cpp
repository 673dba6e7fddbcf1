#include "known_hosts.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <sys/random.h>
#include <sys/stat.h>

#include <sstream>

#include "keys.hpp"
#include "login.hpp"

namespace kerf::sftp {
namespace {

constexpr std::string_view hashed_mark = "|1|";

std::string hashed(const std::string& name, const std::string& salt) {
    std::string digest(SHA_DIGEST_LENGTH, '\0');
    HMAC(EVP_sha1(), salt.data(), static_cast<int>(salt.size()), reinterpret_cast<const unsigned char*>(name.data()),
         name.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
    return fmt::format("{}{}|{}", hashed_mark, to_base64(salt), to_base64(digest));
}

bool matches(const std::string& hosts, const std::string& name) {
    if (hosts.starts_with(hashed_mark)) {
        const std::string rest = hosts.substr(hashed_mark.size());
        return hosts == hashed(name, from_base64(rest.substr(0, rest.find('|'))));
    }
    bool matched = false;
    std::istringstream patterns(hosts);
    for (std::string pattern; std::getline(patterns, pattern, ',');) {
        const bool negated = pattern.starts_with('!');
        // Only * and ? are special, so the brackets of [host]:port are not.
        for (size_t at = 0; (at = pattern.find('[', at)) != std::string::npos; at += 2) pattern.insert(at, "\\");
        if (fnmatch(pattern.c_str() + (negated ? 1 : 0), name.c_str(), FNM_CASEFOLD) != 0) continue;
        if (negated) return false;
        matched = true;
    }
    return matched;
}

std::string name_on_record(const Route& route) {
    if (!route.config["hostkeyalias"].empty()) return route.config["hostkeyalias"];
    return route.target.port == "22" ? route.target.host : fmt::format("[{}]:{}", route.target.host, route.target.port);
}

}  // namespace

KnownHosts::KnownHosts(const Route& route) : config_(route.config), name_(name_on_record(route)) {
    for (const char* keyword : {"userknownhostsfile", "globalknownhostsfile"}) {
        for (const std::string& file : config_.files(keyword)) read(file);
    }
    for (const std::string& file : config_.files("revokedhostkeys")) read_revoked(file);
}

void KnownHosts::read(const std::string& file) {
    std::istringstream lines(text_of_file(file));
    size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        std::istringstream words(line);
        std::string marker;
        std::string hosts;
        std::string type;
        std::string key;
        if ((words >> std::ws).peek() == '@') words >> marker;
        if (words >> hosts >> type >> key && !hosts.starts_with('#') && marker != "@cert-authority" &&
            matches(hosts, name_))
            entries_.push_back({from_base64(key), file, number, marker == "@revoked"});
    }
}

void KnownHosts::read_revoked(const std::string& file) {
    const std::string text = text_of_file(file);
    if (access(file.c_str(), R_OK) != 0 || text.starts_with("SSHKRL"))
        throw unreachable(fmt::format("RevokedHostKeys {} has to be a readable list of public keys", file));
    std::istringstream lines(text);
    size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        std::string type;
        std::string key;
        if (std::istringstream(line) >> type >> key) entries_.push_back({from_base64(key), file, number, true});
    }
}

std::string KnownHosts::preferred_algorithms() const {
    std::vector<std::string> types{"ssh-ed25519", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521",
                                   "ssh-rsa"};
    std::stable_partition(types.begin(), types.end(), [&](const std::string& type) {
        return std::any_of(entries_.begin(), entries_.end(),
                           [&](const Entry& entry) { return !entry.revoked && key_type(entry.key) == type; });
    });
    // Given a name that it does not know, libssh2 1.10 drops it with a memcpy whose ranges overlap.
    const std::string rsa = has_modern_rsa() ? "rsa-sha2-512,rsa-sha2-256,ssh-rsa" : "ssh-rsa";
    std::string list;
    for (const std::string& type : types) list += (list.empty() ? "" : ",") + (type == "ssh-rsa" ? rsa : type);
    return list;
}

void KnownHosts::verify(std::string_view key) const {
    const std::string subject = fmt::format("the host key of {} ({} {})", name_, key_type(key), fingerprint(key));
    const Entry* other = nullptr;
    bool known = false;
    for (const Entry& entry : entries_) {
        if (entry.revoked && entry.key == key) {
            throw unreachable(fmt::format("{} is revoked in line {} of {}. The host needs a new key", subject,
                                          entry.line, entry.file));
        }
        known = known || entry.key == key;
        if (!entry.revoked) other = &entry;
    }
    if (known) return;
    if (other != nullptr) {
        throw unreachable(fmt::format(
            "{} has changed from the one in line {} of {}, so someone may be posing as the host. If its owner confirms "
            "the new key, remove the old one with: ssh-keygen -R '{}' -f '{}'",
            subject, other->line, other->file, name_, other->file));
    }
    if (config_.is_on("stricthostkeychecking")) {
        throw unreachable(subject +
                          " is unknown, and StrictHostKeyChecking is yes. Check the key and add it to known_hosts");
    }
    record(key);
}

void KnownHosts::record(std::string_view key) const {
    const std::vector<std::string> files = config_.files("userknownhostsfile");
    if (files.empty()) return;
    const std::string& path = files.front();
    std::string salt(SHA_DIGEST_LENGTH, '\0');
    or_throw([&] { return getrandom(salt.data(), salt.size(), 0); });
    const std::string before = text_of_file(path);
    const std::string line =
        fmt::format("{}{} {} {}\n", before.empty() || before.ends_with('\n') ? "" : "\n",
                    config_.is_on("hashknownhosts") ? hashed(name_, salt) : name_, key_type(key), to_base64(key));
    try {
        mkdir(path.substr(0, path.rfind('/')).c_str(), 0700);
        const Fd file(or_throw([&] { return open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600); }));
        write_all(file.get(), line);
    } catch (const Error& failure) {
        throw unreachable(fmt::format(
            "the host key of {} is new and cannot be recorded in {}: {}. Add it there, or set UserKnownHostsFile",
            name_, path, failure.what()));
    }
}

}  // namespace kerf::sftp
