kerf_unit_test(shell rapidcheck Kerf::kit)
target_sources(shell_test PRIVATE ${PROJECT_SOURCE_DIR}/plugins/shell/output_filter.cpp)
target_include_directories(shell_test PRIVATE ${PROJECT_SOURCE_DIR}/plugins/shell)
