#pragma once

#include <map>
#include <memory>
#include <optional>

#include "files/denials.hpp"
#include "files/follow.hpp"
#include "files/mount_parents.hpp"
#include "files/remote/remotes.hpp"
#include "settings.hpp"

namespace kerf::host {

struct PathText;

/// Turns what users write into places, within the policy. Every file access of every plugin starts here, and a place
/// that comes from here may be read. Once started, it is safe for all threads.
class Filesystem {
public:
    Filesystem(std::unique_ptr<Backend> local, const Settings& settings)
        : local_(std::move(local)), settings_(settings) {}

    /// Sets up the policy, and returns the first working directory. Throws Error if a setting names no folder.
    Place start();

    struct Resolved {
        Place place;
        kerf_stat stat;
    };
    /// `flags` are those of kerf_read_service::resolve.
    Resolved resolve(const Place& workdir, std::string_view text, uint32_t flags);
    Place below(const Place& folder, std::string_view relative);
    std::optional<Place> parent(const Place& place) const;
    Place as_workdir(const Place& folder) const;

    /// The entries of an open folder as tools see them: with the mounts in it, and without what is denied.
    void list(const Place& place, Folder& folder, const Folder::Receiver& receive) const;
    /// For a walk from here, which may cross into mounts.
    kerf_traits traits(const Place& place) const;

    /// Throws Error unless it may be made, changed or removed.
    void require_writable(const Place& place, bool as_folder = false) const;

    const Roots& roots() const { return roots_; }
    Remotes& remotes() { return remotes_; }
    Denials& denials() { return denials_; }

    /// The place of a folder's entry, without asking whether that is denied.
    Place entry_of(const Place& folder, std::string_view name);

private:
    Root find_root(const std::string& option, std::string name, const std::string& folder, bool writable);
    Place find_first_workdir();

    /// Where an absolute path or URL points, with its symlinks and ".." still in it.
    Location locate(const PathText& path);
    Resolved find(const Place& workdir, const PathText& path, uint32_t flags);
    Resolved find_virtual(const std::string& full, bool keep_last);
    Resolved find_real(const Location& from, std::string_view path, bool keep_last);
    Sight look_within_policy(const Location& location, bool is_last, const See& see) const;
    [[noreturn]] void refuse_outside() const;
    [[noreturn]] void report_missing(const Place& workdir, const Place& missing) const;

    std::unique_ptr<Backend> local_;
    const Settings& settings_;
    Remotes remotes_;
    Roots roots_;
    Denials denials_;
    MountParents mount_parents_{roots_};
    /// The steps that led to the roots, by real name. Outside the roots, a path may take only these.
    std::map<std::string, Sight> approaches_;
};

/// The bare reason for refusing what is denied.
Error denied_error();

}  // namespace kerf::host
