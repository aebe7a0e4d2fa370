# The installed library. Only what petrichor.h declares is visible outside it.
add_layer(library USES io views)
add_library(shared_library SHARED $<TARGET_OBJECTS:library>)
target_link_libraries(shared_library PRIVATE io views)
set_target_properties(shared_library PROPERTIES OUTPUT_NAME petrichor VERSION ${PROJECT_VERSION}
                                                SOVERSION 0)

# Built here for the linters and the tests; the installation's check builds them as a user would.
foreach(example tour live)
  add_executable(library_${example} ${PROJECT_SOURCE_DIR}/examples/library/${example}.c)
  target_include_directories(library_${example} PRIVATE .)
  target_link_libraries(library_${example} PRIVATE shared_library)
endforeach()
