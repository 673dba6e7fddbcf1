# It makes a release build of its own, so a sanitizer's build has nothing to add.
if(NOT KERF_SANITIZE)
    kerf_case(packaging/artifacts packaging/test_artifacts.py)
    # With the same flags as this build, ccache has the clone's work done.
    set_property(TEST packaging/artifacts APPEND PROPERTY ENVIRONMENT KERF_STRICT=${CMAKE_COMPILE_WARNING_AS_ERROR})
endif()
