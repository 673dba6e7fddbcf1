#include "cli/commands.hpp"

int main(int argc, char** argv) { return kerf::host::run_command_line({argv + 1, argv + argc}); }
