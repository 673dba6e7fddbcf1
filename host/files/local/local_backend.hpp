#pragma once

#include <sys/types.h>

#include <map>

#include "files/backend.hpp"
#include "kerf/cpp/descriptor.hpp"

namespace kerf::host {

/// This machine's files.
class LocalBackend : public Backend {
public:
    LocalBackend();

    std::string_view origin() const override { return ""; }
    kerf_traits traits() const override { return {sizeof(kerf_traits), 0, cores_}; }

    void confine_to(const std::string& root) override;

    kerf_stat stat(const std::string& path) override;
    std::string read_link(const std::string& path) override;
    std::unique_ptr<Folder> open_folder(const std::string& path) override;
    std::unique_ptr<Reader> open(const std::string& path, kerf_stat& stat) override;

    std::unique_ptr<Writer> create(const std::string& path, const Attributes& attributes) override;
    std::unique_ptr<Writer> overwrite(const std::string& path) override;
    void make_symlink(const std::string& path, const std::string& target) override;
    void make_folder(const std::string& path) override;
    void set_folder_attributes(const std::string& path, const Attributes& attributes) override;
    void rename(const std::string& from, const std::string& to, bool replace) override;
    void remove(const std::string& path, bool is_folder) override;
    void sync(std::span<const std::string> paths) override;

private:
    /// A name in an open folder, for the *at calls.
    struct Entry {
        Fd folder;
        std::string name;
    };

    Fd try_open(std::string_view path, int flags, mode_t mode = 0) const;
    Fd must_open(std::string_view path, int flags, mode_t mode = 0) const;
    Entry entry(const std::string& path) const;

    /// The folders beneath which everything is opened, outermost first: the roots, or else the top.
    std::map<std::string, Fd> anchors_;
    bool confined_ = false;
    uint32_t cores_;
};

}  // namespace kerf::host
