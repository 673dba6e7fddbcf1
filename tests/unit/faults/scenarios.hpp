// The changes that are cut off.
#pragma once

#include "files/change.hpp"
#include "scratch.hpp"

namespace kerf::host::faults {

struct Scenario {
    std::string name;
    Tree start;
    Action action;
    Tree after;
    /// Done first, without faults.
    Action preparation = {};
    /// Recovery completes it even from a state that is not yet the new one.
    bool rolls_forward = false;
};

/// One change that writes these files, in this order. No tool both creates a file and edits two others.
inline Action writing(std::vector<std::pair<std::string, std::string>> files) {
    return [files = std::move(files)](Server& server) -> Failure {
        try {
            std::vector<Place> places;
            for (const auto& file : files)
                places.push_back(server.files().resolve(server.first_workdir(), file.first, 0).place);
            Change change(places, {server.history(), false, 0, [] {}, [](std::string_view) {}});
            for (size_t index = 0; index < files.size(); ++index)
                change.stage(index, state_of(KERF_FILE, files[index].second));
            change.commit();
            return std::nullopt;
        } catch (const Error& failure) {
            return failure.what();
        }
    };
}

inline Action undoing(const std::string& name) {
    return calling("text_editor", R"({"command": "undo_edit", "path": ")" + name + R"("})");
}

inline Scenario three_files() {
    return {"three files",
            {{"plain", "old plain\n"}, {"linked", "old linked\n"}},
            writing({{"plain", "new plain\n"}, {"linked", "NEW AND LONGER LINKED\n"}, {"sub/made", "made\n"}}),
            {{"plain", "new plain\n"}, {"linked", "NEW AND LONGER LINKED\n"}, {"sub/", ""}, {"sub/made", "made\n"}}};
}

inline std::vector<Scenario> scenarios() {
    const auto edit = [](const std::string& name) -> Scenario {
        return {"edit of " + name,
                {{name, "a long old text\n"}},
                calling("text_editor", R"({"command": "str_replace", "old_text": "a long old", "new_text": "THE NEW",
                                           "path": ")" +
                                           name + R"("})"),
                {{name, "THE NEW text\n"}}};
    };
    const auto move_to = [](const std::string& name) -> Scenario {
        return {"move to " + name,
                {{"plain", "moved"}, {name, "replaced"}},
                calling("move", R"({"src_path": "plain", "dst_path": ")" + name + R"("})"),
                {{name, "moved"}}};
    };
    const auto undo_of = [](const Scenario& move) -> Scenario {
        return {"undo of " + move.name, move.start, undoing("plain"), move.start, move.action, true};
    };
    const Scenario three = three_files();
    return {
        edit("plain"),
        edit("linked"),
        {"create",
         {},
         calling("text_editor", R"({"command": "create", "path": "a/b/c", "content": "new"})"),
         {{"a/", ""}, {"a/b/", ""}, {"a/b/c", "new"}}},
        {"delete", {{"plain", "old"}}, calling("text_editor", R"({"command": "delete", "path": "plain"})"), {}},
        three,
        {"undo of three files", three.start, undoing("plain"), three.start, three.action},
        move_to("near"),
        move_to("far"),
        undo_of(move_to("near")),
        undo_of(move_to("far")),
    };
}

}  // namespace kerf::host::faults
