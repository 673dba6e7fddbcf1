# find_package(Kerf) gives kerf_add_plugin(), Kerf::sdk and, in a project that has C++, Kerf::kit.
include("${CMAKE_CURRENT_LIST_DIR}/KerfSdkTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KerfPlugin.cmake")

if(CMAKE_CXX_COMPILER_LOADED)
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
    find_dependency(fmt CONFIG)
    find_dependency(Boost 1.81 CONFIG COMPONENTS json)
    find_dependency(PkgConfig)
    pkg_check_modules(pcre2 REQUIRED QUIET IMPORTED_TARGET libpcre2-8)
    pkg_check_modules(xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
    include("${CMAKE_CURRENT_LIST_DIR}/KerfKitTargets.cmake")
endif()
