#include <fmt/core.h>

#include "file_plan.hpp"
#include "kerf/kit/tool.hpp"

namespace kerf::batch {
namespace {

constexpr size_t max_operations = 200;

struct BatchEdit {
    static constexpr auto name = "batch_edit";
    static constexpr auto description =
        "Replace, insert and delete lines by their ids (N:hh), in one or several files. Up to 200 operations, all "
        "against the files as they were before the call; all apply or none. Ids stay valid after your own edits, so "
        "there is no need to look again between them. An id whose line someone else changed is refused, showing the "
        "present lines. Answers with a diff that has fresh ids.";
    static constexpr auto kind = writing_tool(KERF_SET_DEFAULT);

    struct Args : kit::EditOptions {
        std::optional<std::string> path;
        std::vector<Operation> operations;
        bool literal = false;
    };

    static void describe(Schema<Args>& schema) {
        schema.optional("path", &Args::path, "File to edit")
            .required("operations", &Args::operations, "")
            .optional("literal", &Args::literal,
                      "Allow content that looks like pasted ids, or repeats the adjacent line");
        kit::EditOptions::describe_in(schema);
    }

    void call(Call& call, const Args& args) const {
        const auto& operations = args.operations;
        if (operations.empty() || operations.size() > max_operations) {
            throw Error(
                fmt::format("`operations` has {} entries. Send from 1 to the limit of 200.", operations.size()));
        }
        std::vector<Path> paths;
        std::map<std::string, size_t> path_index;
        std::vector<size_t> path_of;
        for (const Operation& operation : operations) {
            const auto& text = operation.path ? operation.path : args.path;
            if (!text) throw Error("Missing argument `path`: the file to edit, for the call or for each operation.");
            const auto [known, is_new] = path_index.emplace(*text, paths.size());
            if (is_new) paths.push_back(call.files().resolve(*text));
            path_of.push_back(known->second);
        }

        kit::Edit edit(call, paths, args);
        std::map<size_t, std::vector<size_t>> by_file;
        for (size_t index = 0; index < operations.size(); ++index)
            by_file[edit.first_name(path_of[index])].push_back(index);
        std::vector<FilePlan> plans;
        for (const auto& [file, chosen] : by_file) {
            try {
                if (paths[file].kind() == KERF_ABSENT)
                    call.files().existing(operations[chosen[0]].path.value_or(args.path.value_or("")));
                plans.emplace_back(edit, file, operations, chosen, args.literal);
            } catch (const Error& failure) {
                edit.fault(fmt::format("operations[{}]: {}", chosen[0], failure.what()));
            }
        }
        edit.stop_at_faults();
        for (FilePlan& plan : plans) plan.apply();
        edit.commit();
    }
};

void start(Host& host) { add_tool<BatchEdit>(host); }

}  // namespace
}  // namespace kerf::batch

KERF_PLUGIN(kerf::batch::start, .capabilities = KERF_CAN_READ | KERF_CAN_WRITE, .required = {KERF_LINES_SERVICE})
