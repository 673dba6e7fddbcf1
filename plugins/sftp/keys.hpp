// Keys as files hold them. A public key is passed around in its wire form.
#pragma once

#include <string>
#include <string_view>

namespace kerf::sftp {

std::string to_base64(std::string_view bytes);
/// Empty if it is no base64.
std::string from_base64(std::string_view text);

/// Such as "ssh-ed25519". Empty if it is no key.
std::string key_type(std::string_view public_key);
/// As ssh-keygen -l prints it.
std::string fingerprint(std::string_view public_key);

/// Empty if it cannot be read.
std::string text_of_file(const std::string& path);

/// What a key file gives away without its passphrase.
struct KeyFile {
    explicit KeyFile(std::string its_path);

    std::string path;
    std::string public_key;  // empty for an old format without a .pub file
    bool is_private = false;
    bool is_locked = false;
    bool is_rsa = false;
};

}  // namespace kerf::sftp
