# Each C file here is a program that one of the NAME_bench.py scripts times.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(bench_${name} ${program})
  target_link_libraries(bench_${name} PRIVATE app)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
