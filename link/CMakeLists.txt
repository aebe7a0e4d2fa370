# petrichor-link, and the plain Link peer that tests hold it to. All else builds and runs without.
find_path(LINK_HEADERS ableton/Link.hpp)
if(NOT PETRICHOR_LINK OR NOT LINK_HEADERS OR CMAKE_CROSSCOMPILING)
  message(STATUS "Building without petrichor-link, so `play --link` will not work")
  return()
endif()
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
enable_language(CXX)

# The warnings and sanitizers of the rest are for C.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

function(add_link_program name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} SYSTEM PRIVATE ${LINK_HEADERS})
  target_compile_definitions(${name} PRIVATE ASIO_STANDALONE LINK_PLATFORM_UNIX=1
                             LINK_PLATFORM_$<IF:$<PLATFORM_ID:Darwin>,MACOSX,LINUX>=1)
  # Link's templates are slow to optimise, and nothing here is in a hurry.
  target_compile_options(${name} PRIVATE -O0 -g0 -Wall -Wextra -Wconversion -Wshadow
                         $<$<BOOL:${PETRICHOR_WERROR}>:-Werror>)
  target_link_libraries(${name} PRIVATE Threads::Threads $<$<PLATFORM_ID:Linux>:atomic>)
endfunction()

add_link_program(petrichor-link main.cpp)
install(TARGETS petrichor-link)
if(PETRICHOR_TESTS OR PETRICHOR_BENCH)
  add_link_program(link_peer ${PROJECT_SOURCE_DIR}/tests/support/link_peer.cpp)
endif()
