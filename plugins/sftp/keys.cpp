#include "keys.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <fstream>
#include <sstream>

#include "wire.hpp"

namespace kerf::sftp {
namespace {

unsigned char* raw(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* raw(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

std::string public_key_in(const std::string& text) {
    std::string type;
    std::string key;
    std::istringstream(text) >> type >> key;
    return from_base64(key);
}

}  // namespace

std::string to_base64(std::string_view bytes) {
    std::string text(bytes.size() / 3 * 4 + 5, '\0');
    text.resize(static_cast<size_t>(EVP_EncodeBlock(raw(text), raw(bytes), static_cast<int>(bytes.size()))));
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    const int count = EVP_DecodeBlock(raw(bytes), raw(text), static_cast<int>(text.size()));
    const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
    bytes.resize(static_cast<size_t>(std::max(count - padding, 0)));
    return bytes;
}

std::string key_type(std::string_view public_key) {
    std::string type;
    guarded(nullptr, [&] { type = Fields(public_key).text(); });
    return type;
}

std::string fingerprint(std::string_view public_key) {
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    SHA256(raw(public_key), public_key.size(), raw(digest));
    const std::string text = to_base64(digest);
    return "SHA256:" + text.substr(0, text.find('='));
}

std::string text_of_file(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

KeyFile::KeyFile(std::string its_path) : path(std::move(its_path)) {
    const std::string text = text_of_file(path);
    const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
    is_private = has("PRIVATE KEY-----");
    is_locked = is_private && (has("BEGIN ENCRYPTED") || has("4,ENCRYPTED"));
    public_key = public_key_in(is_private || text.empty() ? text_of_file(path + ".pub") : text);
    if (has("BEGIN OPENSSH")) {
        // PROTOCOL.key in OpenSSH's sources has the layout.
        std::string body;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines >> std::ws, line);)
            body += line.starts_with('-') ? "" : line.substr(0, line.find('\r'));
        guarded(nullptr, [this, bytes = from_base64(body)] {
            Fields fields(bytes);
            fields.bytes(sizeof "openssh-key-v1");
            is_locked = fields.text() != "none";
            fields.text();
            fields.text();
            fields.number();
            public_key = fields.text();
        });
    }
    is_rsa = has("BEGIN RSA") || key_type(public_key) == "ssh-rsa";
}

}  // namespace kerf::sftp
