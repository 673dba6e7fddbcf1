#include "kerf/kit/edit.hpp"

#include <fmt/core.h>

#include "kerf/kit/names.hpp"

namespace kerf::kit {
namespace {

constexpr size_t bulk_files = 16;

}  // namespace

Edit::Edit(const Call& call, std::vector<Path> paths, EditOptions options, uint64_t reverts)
    : call_(call),
      paths_(std::move(paths)),
      options_(std::move(options)),
      memory_(call),
      change_(call, paths_, options_.dry_run ? KERF_DRY_RUN : 0, reverts),
      diff_room_(call.budget()) {}

Edit::~Edit() {
    if (!settled_) memory_.did_edit(false);
}

std::string Edit::name(size_t index) const { return quote_name(paths_[index].shown()); }

const Document& Edit::document(size_t index) {
    auto& slot = documents_[index];
    if (!slot) {
        const kerf_state present = state(index);
        slot = std::make_unique<Document>(present.kind == KERF_FILE ? view(present.bytes) : "", options_.encoding);
    }
    return *slot;
}

kerf_text Edit::text_of(size_t index) { return describe_text(paths_[index].real(), document(index).text()); }

const Document& Edit::open(size_t index, bool may_be_new) {
    if (paths_[index].stat().bytes > max_edited_bytes) {
        throw Error(fmt::format("{} is over the limit of 256 MiB for an edited file.", name(index)));
    }
    if (state(index).kind != KERF_FILE && !may_be_new) throw Error(name(index) + " does not exist.", KERF_NOT_FOUND);
    const Document& opened = document(index);
    if (opened.is_binary()) {
        throw Error(name(index) + " is binary (it has a NUL byte). If it is UTF-16 without a BOM, pass `encoding`.");
    }
    return opened;
}

std::vector<Verdict> Edit::check(size_t index, std::span<const kerf_claim> claims,
                                 std::span<const std::string> labels) {
    std::vector<Verdict> verdicts = memory_.check(text_of(index), claims);
    for (size_t at = 0; at < verdicts.size(); ++at) {
        const Verdict& verdict = verdicts[at];
        if (!verdict.granted) {
            fault(labels[at] + ": " + verdict.message, index, verdict.targets);
        } else if (!verdict.message.empty()) {
            hints_.push_back(verdict.message);
        }
    }
    return verdicts;
}

Edit::Outcome& Edit::announce(size_t index, std::string_view text, std::span<const Hunk> hunks, bool with_diff) {
    Outcome& outcome = outcomes_.emplace_back(Outcome{index});
    kerf_text after = describe_text(paths_[index].real(), text);
    if (!options_.dry_run)
        memory_.will_edit(text_of(index), after, hunks, paths_.size() > bulk_files ? KERF_EDIT_BULK : 0);
    after.has_content = 0;
    after.content = {};
    outcome.after = after;
    if (with_diff) {
        const Document& before = document(index);
        const auto old_hash = [&](size_t line) { return line_hash(before.lines()[line]); };
        outcome.diff.emplace(hunks, old_hash, Lines(text), diff_room_);
        diff_room_ -= std::min(diff_room_, outcome.diff->bytes());
    }
    return outcome;
}

void Edit::stage(size_t index, const kerf_state& state) {
    documents_.erase(index);
    change_.stage(index, state);
}

bool Edit::revise(size_t index, const Revision& revision) {
    const Document& before = document(index);
    if (revision.text == before.text() && state(index).kind == KERF_FILE) return false;
    std::string bytes;
    try {
        bytes = before.bytes_after(revision);
        require_editable_size(bytes.size());
    } catch (const Error& fault) {
        throw Error(name(index) + ": " + fault.what());
    }
    Outcome& outcome = announce(index, revision.text, revision.hunks, !revision.hunks.empty());
    outcome.summary = "Only line ends changed in " + name(index) + '.';
    stage(index, state_of(KERF_FILE, bytes));
    return true;
}

void Edit::put(size_t index, const kerf_state& state, std::string summary, Telling telling) {
    const Document& before = document(index);
    const Document after(state.kind == KERF_FILE ? view(state.bytes) : "", options_.encoding);
    if (before.is_binary() || after.is_binary() || before.text().size() > max_edited_bytes) {
        outcomes_.push_back({index});
    } else {
        const auto hunks = diff(line_keys(before.text()), line_keys(after.text()));
        announce(index, after.text(), hunks, !hunks.empty() && (telling == Telling::diff || options_.dry_run));
    }
    outcomes_.back().summary = std::move(summary);
    stage(index, state);
}

void Edit::write(size_t index, std::string_view text, std::string summary) {
    const Encoding encoding = Encoding::of("", options_.encoding);
    const bool has_own_bom = text.starts_with("\uFEFF");
    const std::string bytes = encoding.name.empty()
                                  ? std::string(text)
                                  : std::string(has_own_bom ? "" : encoding.bom) + encode(text, encoding.name);
    put(index, state_of(KERF_FILE, bytes), std::move(summary), Telling::summary);
    outcomes_.back().known_whole = true;
}

void Edit::commit() {
    stop_at_faults();
    change_.commit();
    settled_ = true;
    memory_.did_edit(true);
    reply();
}

}  // namespace kerf::kit
