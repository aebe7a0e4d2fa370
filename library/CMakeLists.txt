# The installed library. Only what petrichor.h declares is visible outside it.
add_layer(library USES io views)
add_library(shared_library SHARED $<TARGET_OBJECTS:library>)
target_link_libraries(shared_library PRIVATE io views)
set_target_properties(shared_library PROPERTIES OUTPUT_NAME petrichor VERSION ${PROJECT_VERSION}
                                                SOVERSION 0)

# Built here so that the linters see it; the installation's check builds it as a user would.
add_executable(library_tour EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/tour.c)
target_include_directories(library_tour PRIVATE .)
target_link_libraries(library_tour PRIVATE shared_library)
