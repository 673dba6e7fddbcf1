#include "files/move.hpp"

#include <strings.h>

#include <array>

#include "files/file_state.hpp"
#include "files/folders_above.hpp"
#include "files/move_steps.hpp"

namespace kerf::host {
namespace {

class Move {
public:
    Move(const MoveOrder& order, const Change::Context& context)
        : order_(order),
          context_(context),
          from_(order.from.location),
          to_(order.to.location),
          journal_(context.history) {}

    void run() {
        const std::array<FileLocks::Claim, 2> claims{{{&from_, stat_of(order_.from)}, {&to_, stat_of(order_.to)}}};
        const FileLocks locks(claims, context_.stop_if_cancelled);
        source_ = stat_of(order_.from);
        target_ = stat_of(order_.to);
        require_possible();
        if (context_.dry_run) return;
        record();
        try {
            trying_to("move", order_.from.shown, [&] { perform(); });
        } catch (const Error& failure) {
            bool complete = false;
            if (guarded(nullptr, [&] { complete = settle_move(journal_, to_, arrival_, from_, departure_); }) !=
                KERF_OK)
                throw Error(fmt::format("{} {} may hold new bytes.", failure.what(), printed(order_.to.shown)));
            if (!complete) {
                journal_.finish(KERF_CHANGE_DROPPED);
                throw Error(fmt::format("{} Nothing was changed.", failure.what()), failure.status());
            }
        }
        journal_.finish(KERF_CHANGE_DONE);
        if (departure_.after.kind == KERF_ABSENT) remove_folders(from_, departure_.after.folders);
    }

private:
    void require_possible() const {
        const auto refuse = [](const Place& place, std::string_view fault, kerf_status status = KERF_FAILED) {
            throw Error(fmt::format("{} {}.", printed(place.shown), fault), status);
        };
        if (source_.kind == KERF_ABSENT) refuse(order_.from, "does not exist", KERF_NOT_FOUND);
        if (source_.kind == KERF_SPECIAL) refuse(order_.from, "is a FIFO, socket or device");
        if (from_.holds(to_)) refuse(order_.from, from_ == to_ ? "is there already" : "cannot be moved into itself");
        if (target_.kind == KERF_ABSENT) return;
        if (!order_.replace) refuse(order_.to, "exists", KERF_EXISTS);
        if (target_.kind == KERF_FOLDER && source_.kind != KERF_FOLDER) refuse(order_.to, "is a folder");
        if (target_.kind != KERF_FOLDER && source_.kind == KERF_FOLDER)
            refuse(order_.to, "exists, and is not a folder");
        if (target_.kind == KERF_FILE && (target_.mode & 0222U) == 0)
            refuse(order_.to, "is read-only: it has no write permission", KERF_NO_ACCESS);
    }

    void record() {
        trying_to("read", order_.to.shown, [&] {
            if (target_.kind != KERF_FOLDER) arrival_.before = read_state(to_, target_);
            if (target_.kind == KERF_ABSENT) arrival_.before.folders = missing_folders(to_);
        });
        arrival_.after = {.kind = KERF_MOVED, .bytes = from_.real_name()};
        departure_.before = {.kind = KERF_MOVED, .bytes = to_.real_name()};
        departure_.after = order_.left_behind;
        const std::array states{arrival_.before.borrowed(), arrival_.after.borrowed(), departure_.before.borrowed(),
                                departure_.after.borrowed()};
        const std::array<kerf_step, 2> steps{
            {{sizeof(kerf_step), arrival_step, 0, states[2].bytes, &states[0], &states[1]},
             {sizeof(kerf_step), departure_step, 0, states[1].bytes, &states[2], &states[3]}}};
        journal_.record(steps, context_.reverts, 0);
    }

    void perform() {
        const bool leaves_file = departure_.after.kind != KERF_ABSENT;
        // A bare rename loses nothing, whenever the power goes.
        if (arrival_.before.kind != KERF_ABSENT || leaves_file) secure();
        Slot left_behind(from_, journal_, departure_step);
        if (leaves_file) left_behind.prepare(departure_.after, sized<kerf_stat>(), true);
        make_folders(to_, arrival_.before.folders);
        if (!rename()) copy_and_remove();
        if (leaves_file) left_behind.install({});
        if (secured_) sync_folders(to_, arrival_.before.folders, from_);
    }

    /// False if the bytes have to be copied.
    bool rename() {
        const bool is_folder = source_.kind == KERF_FOLDER;
        try {
            if (from_.backend != to_.backend) throw Error("the destination is on another machine", KERF_UNSUPPORTED);
            // Renaming one name of a file over another does nothing at all.
            if (!is_folder && source_.links > 1 && source_.inode == target_.inode && source_.device == target_.device) {
                from_.backend->remove(from_.path, false);
            } else {
                to_.backend->rename(from_.path, to_.path, target_.kind != KERF_ABSENT);
                // Without inodes, this is how that case shows.
                const bool may_be_twins = target_.kind == KERF_FILE && target_.inode == 0 &&
                                          strcasecmp(from_.path.c_str(), to_.path.c_str()) != 0;
                if (may_be_twins && from_.stat().kind != KERF_ABSENT)
                    throw Error("the two are hard links of one file, so removing the source is all that it takes");
            }
            return true;
        } catch (const Error& failure) {
            if (is_folder || failure.status() != KERF_UNSUPPORTED) throw;
            return false;
        }
    }

    void copy_and_remove() {
        secure();
        const Location copy = temporary_of(journal_, to_, arrival_step);
        if (source_.kind == KERF_SYMLINK) {
            copy.backend->make_symlink(copy.path, from_.backend->read_link(from_.path));
        } else {
            copy_bytes(copy);
        }
        // Two machines can show one folder. Then removing the source would remove the copy.
        if (kit::last_name(from_.path) == kit::last_name(to_.path) &&
            temporary_of(journal_, from_, arrival_step).stat().kind != KERF_ABSENT)
            throw Error("the destination is the same file");
        const kerf_stat now = from_.stat();
        if (now.inode != source_.inode || now.bytes != source_.bytes || now.modified != source_.modified)
            throw Error("another program changed it during the move; try again");
        rename_over(copy, to_, target_.kind != KERF_ABSENT);
        sync_folders(to_, arrival_.before.folders, to_);
        from_.backend->remove(from_.path, false);
    }

    void copy_bytes(const Location& copy) {
        const auto reader = from_.backend->open(from_.path, source_);
        Attributes attributes{.mode = source_.mode, .modified = source_.modified};
        // On another machine the same numbers are other users.
        if (from_.backend == to_.backend) {
            attributes.owner = source_.owner;
            attributes.group = source_.group;
        }
        const auto writer = copy.backend->create(copy.path, attributes);
        std::string buffer;
        uint64_t done = 0;
        for (std::string_view piece; !(piece = next_piece(*reader, buffer)).empty();) {
            context_.stop_if_cancelled();
            writer->write(piece);
            order_.progress(done += piece.size(), source_.bytes);
        }
        writer->finish(true);
    }

    void secure() {
        if (!std::exchange(secured_, true)) journal_.secure();
    }

    const MoveOrder& order_;
    const Change::Context& context_;
    const Location &from_, &to_;
    Journal journal_;
    kerf_stat source_{}, target_{};
    Step arrival_, departure_;
    bool secured_ = false;
};

}  // namespace

void move(const MoveOrder& order, const Change::Context& context) { Move(order, context).run(); }

}  // namespace kerf::host
