# Every NAME_test.c is a cmocka program and every NAME_test.py a unittest module, so a new test is a
# new file. Those named NAME_threads_test also run under ThreadSanitizer, and those named
# NAME_realtime_test run with nothing beside them. Those named NAME_unsanitized_test.c need native
# Linux and no sanitizer, so `./dev test` runs them in the release build.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
find_program(PETRICHOR_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC app PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.py)
if(PETRICHOR_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER test_files EXCLUDE REGEX "_unsanitized_")
endif()
if(NOT PETRICHOR_TESTS)
  list(FILTER test_files INCLUDE REGEX "_unsanitized_")
  target_compile_options(test_support PUBLIC -UNDEBUG)
elseif(PETRICHOR_SANITIZE STREQUAL "thread")
  list(FILTER test_files INCLUDE REGEX "_threads_")
else()
  add_subdirectory(fuzz)
endif()

set(program $<TARGET_FILE:petrichor>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT emulated/petrichor CONTENT "#!/bin/sh\nexec ${emulator} ${program} \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated/petrichor)
  # JACK lays out its shared memory differently on each architecture, so a foreign client crashes.
  list(FILTER test_files EXCLUDE REGEX "_realtime_")
endif()

foreach(file ${test_files})
  string(REGEX REPLACE "\\.[a-z]+$" "" name ${file})
  string(REPLACE "/" "_" name ${name})
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND ${PETRICHOR_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endif()
  set(environment PETRICHOR=${program} PETRICHOR_CORPUS=${PETRICHOR_CORPUS}
                  PETRICHOR_DIRT_SAMPLES=
                  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0
                  PETRICHOR_SANITIZE=${PETRICHOR_SANITIZE} PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)
  list(APPEND environment PETRICHOR_EMULATED=${emulator} PETRICHOR_BUILD=${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  if(name MATCHES "_realtime_")
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endforeach()

if(TARGET live_out_of_memory_unsanitized_test)
  target_link_options(live_out_of_memory_unsanitized_test PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
endif()
