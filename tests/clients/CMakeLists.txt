find_program(KERF_NODE node REQUIRED)
find_program(KERF_NPM npm REQUIRED)

add_test(NAME clients/install COMMAND ${KERF_NPM} ci --no-audit --no-fund --prefer-offline --loglevel=error
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(clients/install PROPERTIES FIXTURES_SETUP node_modules)

file(GLOB tests CONFIGURE_DEPENDS *.test.js)
if(KERF_SANITIZE)
    list(FILTER tests EXCLUDE REGEX "/build\\.test\\.js$") # its time goes into a release build
endif()
foreach(file IN LISTS tests)
    cmake_path(GET file STEM name)
    add_test(NAME clients/${name} COMMAND ${KERF_NODE} --test ${file})
    set_tests_properties(clients/${name} PROPERTIES
        FIXTURES_REQUIRED node_modules ENVIRONMENT KERF_BUILD=${PROJECT_BINARY_DIR})
endforeach()
