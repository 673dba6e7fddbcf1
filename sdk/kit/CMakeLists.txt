# The part of the kit that the host shares: names, UTF-8 and globs.
file(GLOB names_sources CONFIGURE_DEPENDS src/names/*.cpp)
add_library(kerf_names STATIC ${names_sources})
add_library(Kerf::names ALIAS kerf_names)
target_include_directories(kerf_names PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(kerf_names SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(kerf_names PUBLIC Kerf::sdk)

file(GLOB_RECURSE kit_sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM kit_sources ${names_sources})
add_library(kerf_kit STATIC ${kit_sources})
add_library(Kerf::kit ALIAS kerf_kit)
target_link_libraries(kerf_kit
    PUBLIC Kerf::names fmt::fmt
    PRIVATE Boost::json PkgConfig::pcre2 PkgConfig::xxhash Threads::Threads)
