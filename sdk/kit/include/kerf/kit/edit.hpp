#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kerf/cpp/change.hpp"
#include "kerf/kit/diff_text.hpp"
#include "kerf/kit/document.hpp"
#include "kerf/kit/line_memory.hpp"
#include "kerf/kit/schema.hpp"

namespace kerf::kit {

/// The arguments that every editing tool has.
struct EditOptions {
    EncodingName encoding = {};
    bool dry_run = false;

    template <class Args>
    static void describe_in(Schema<Args>& schema) {
        schema.optional("encoding", &EditOptions::encoding, "iconv name, if not UTF-8")
            .optional("dry_run", &EditOptions::dry_run, "Show the diff, change nothing");
    }
};

/// What every editing tool does: lock files, read them as text, check ids, write all or none, and answer with diffs
/// or with a refusal that shows the present lines. Files are known by their index among `paths`.
class Edit {
public:
    /// `reverts` is the change in the history that this one undoes.
    Edit(const Call& call, std::vector<Path> paths, EditOptions options, uint64_t reverts = 0);
    Edit(const Edit&) = delete;
    Edit& operator=(const Edit&) = delete;
    ~Edit();

    /// The lowest index that names the same file. Use only that one.
    size_t first_name(size_t index) const { return change_.first_name(index); }
    std::string name(size_t index) const;
    kerf_state state(size_t index) { return change_.read(index); }

    /// The file's text, until it is revised or put. Throws Error if it is binary, or missing without `may_be_new`.
    const Document& open(size_t index, bool may_be_new = false);

    /// Where each claim's lines are now. One that is not granted becomes a fault, introduced by its label.
    std::vector<Verdict> check(size_t index, std::span<const kerf_claim> claims, std::span<const std::string> labels);

    /// Notes a reason to refuse, and lines of an open file to show with it.
    void fault(std::string message);
    void fault(std::string message, size_t index, std::span<const LineSpan> lines);
    /// Throws Error with all faults so far, if there are any.
    void stop_at_faults();

    /// Stages a revision of an open file. False if it changes nothing.
    bool revise(size_t index, const Revision& revision);

    enum class Telling { diff, summary };
    /// Stages a whole new state. `summary` is the reply where there is no diff to show, or none is wanted.
    void put(size_t index, const kerf_state& state, std::string summary, Telling telling);
    /// Stages `text` as the whole file, in the encoding that was asked for.
    void write(size_t index, std::string_view text, std::string summary);

    /// A hint that is given only if the edit succeeds.
    void hint(std::string text) { hints_.push_back(std::move(text)); }
    /// A line to stand before the diffs.
    void say(std::string line) { preface_.push_back(std::move(line)); }

    /// Writes the files, unless this is a dry run, and replies.
    void commit();

private:
    struct Outcome {
        size_t index;
        std::string summary = {};
        std::optional<DiffText> diff = {};
        std::optional<kerf_text> after = {};  // without its content
        bool known_whole = false;
    };

    const Document& document(size_t index);
    kerf_text text_of(size_t index);
    Outcome& announce(size_t index, std::string_view text, std::span<const Hunk> hunks, bool with_diff);
    void stage(size_t index, const kerf_state& state);
    void reply();

    const Call& call_;
    std::vector<Path> paths_;
    EditOptions options_;
    LineMemory memory_;
    Change change_;
    std::map<size_t, std::unique_ptr<Document>> documents_;
    std::vector<std::string> faults_;
    std::map<size_t, std::vector<LineSpan>> faulty_lines_;
    std::vector<std::string> preface_;
    std::vector<std::string> hints_;
    std::vector<Outcome> outcomes_;
    size_t diff_room_;
    bool settled_ = false;
};

}  // namespace kerf::kit
