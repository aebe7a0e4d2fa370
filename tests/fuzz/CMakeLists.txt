# With `fuzzer-no-link` among the sanitizers each target is a fuzzer; otherwise it is a test of its
# seeds and of what it has found.
add_library(fuzz_support STATIC fuzz.c)
target_link_libraries(fuzz_support PUBLIC test_support)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzz.c)
list(TRANSFORM targets REPLACE "_fuzz\\.c$" "")
foreach(name ${targets})
  add_executable(fuzz_${name} ${name}_fuzz.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  if(PETRICHOR_SANITIZE MATCHES "fuzzer")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
    add_test(NAME fuzz_${name}_test COMMAND fuzz_${name} ${inputs})
    set_tests_properties(fuzz_${name}_test PROPERTIES TIMEOUT 120)
  endif()
endforeach()
