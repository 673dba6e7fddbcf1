#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kerf::shell {

/// Ends a row that continues in the next. A CR never gets through the filter otherwise.
constexpr std::string_view soft_break = "\r\n";

/// Turns what a program draws for a terminal into rows of text: escape sequences are dropped, a redrawn line keeps
/// its last state, and long runs of one line are folded. The rows do not depend on how the input is split.
class OutputFilter {
public:
    /// A line over `row_bytes` takes several rows, so that any row fits in a reply.
    explicit OutputFilter(size_t row_bytes) : row_bytes_(row_bytes) {}

    /// Appends the rows that are complete, each with its newline.
    void feed(std::string_view bytes, std::string& rows);
    /// The rows that would follow if the input ended now.
    std::string unfinished() const;

private:
    enum class State { text, escape, control_sequence, control_string };

    void take_text(std::string_view text, std::string& rows);
    std::string_view take_whole_lines(std::string_view text, std::string& rows);
    void take_control(char byte, std::string& rows);
    void take_in_sequence(char byte);
    void extend_line(std::string_view text, std::string& rows);
    void end_line(std::string& rows);
    void end_run(std::string& rows);

    size_t row_bytes_;
    State state_ = State::text;
    std::string parameters_;  // the start of a control sequence's
    std::string line_;
    bool redrawing_ = false;  // the cursor is back at the start of the line
    bool continued_ = false;  // the line has filled a row already
    std::string last_line_;   // with its newline
    uint64_t repeats_ = 0;    // of that line, held back
};

}  // namespace kerf::shell
