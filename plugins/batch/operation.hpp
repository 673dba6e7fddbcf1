#pragma once

#include <optional>
#include <string>

#include "kerf/kit/schema.hpp"

namespace kerf::batch {

struct Operation {
    enum class Kind { replace, insert };

    Kind kind = Kind::replace;
    kit::Position start;
    std::optional<kit::Position> end;
    std::string content;
    std::optional<std::string> path;

    static void describe(Schema<Operation>& schema) {
        schema.choice("operation", &Operation::kind, {"replace", "insert"}, "", true)
            .required("start", &Operation::start, "Line id, as 12:4b. insert goes after it, or at 0 (top) or -1 (end)")
            .optional("end", &Operation::end, "Id of the last line to replace")
            .required("content", &Operation::content, "Whole lines, without ids. \"\" deletes")
            .optional("path", &Operation::path, "Another file, for this operation");
    }
};

}  // namespace kerf::batch
