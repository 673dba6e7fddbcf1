// Stands in for libFuzzer: gives a target each file of a folder.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int count, char** arguments) {
    require(count == 2 && !std::filesystem::is_empty(arguments[1]), "the argument is a folder of inputs");
    for (const auto& file : std::filesystem::directory_iterator(arguments[1])) {
        std::puts(file.path().c_str());
        std::ostringstream bytes;
        bytes << std::ifstream(file.path()).rdbuf();
        const std::string input = bytes.str();
        LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size());
    }
}
