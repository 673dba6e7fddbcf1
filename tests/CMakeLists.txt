# Debian's interpreter sees Debian's pytest, whatever else is first on the PATH.
find_program(KERF_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
