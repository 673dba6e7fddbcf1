kerf_case(sdk/plugins sdk/test_plugins.py)
kerf_case(sdk/abi sdk/test_abi.py)

# The tests compile these by themselves, as a stranger would. This target puts them under warnings and clang-tidy.
file(GLOB examples ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.c ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.cpp)
add_library(sdk_samples OBJECT fixture.c unruly.cpp ${examples})
target_link_libraries(sdk_samples PRIVATE Kerf::kit)
target_compile_definitions(sdk_samples PRIVATE KERF_PLUGIN_NAME="sample" KERF_PLUGIN_VERSION="1")
set_target_properties(sdk_samples PROPERTIES UNITY_BUILD OFF)
