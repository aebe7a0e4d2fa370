set(left_out "/main\\.c$")
if(NOT PETRICHOR_MODELS)
  set(left_out "/(main|convert|song_conversion)\\.c$")
endif()
add_layer(app USES library strudel PACKAGES jansson EXCLUDE ${left_out})

# The program's commands are the files in commands/.
file(GLOB command_files CONFIGURE_DEPENDS commands/*.c)
list(FILTER command_files EXCLUDE REGEX ${left_out})
set(command_list "")
foreach(file ${command_files})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND command_list " X(${name})")
endforeach()
file(CONFIGURE OUTPUT command_list.h CONTENT "#define COMMAND_LIST(X)${command_list}\n")

add_executable(petrichor main.c)
target_include_directories(petrichor PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(petrichor PRIVATE PETRICHOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(petrichor PRIVATE app)

# A subfolder that needs more (a library, embedded files) says so in its own setup.cmake.
file(GLOB setups CONFIGURE_DEPENDS */setup.cmake)
foreach(setup ${setups})
  include(${setup})
endforeach()
