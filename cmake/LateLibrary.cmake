include_guard()

# use_late_library(TARGET PACKAGE LIBRARY MACRO)
# Compiles against a pkg-config package without linking it, and defines MACRO as the name by which
# system/late_library.c opens LIBRARY: its soname, or its whole path outside the system's folders.
function(use_late_library target package library macro)
  pkg_check_modules(${package} REQUIRED ${package})
  find_library(${library}_link ${library} HINTS ${${package}_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH ${${library}_link} path)
  set_property(GLOBAL APPEND PROPERTY LATE_LIBRARIES ${path})
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" path ${path})
  get_filename_component(folder ${path} DIRECTORY)
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    get_filename_component(path ${path} NAME)
  endif()
  target_compile_definitions(${target} PRIVATE ${macro}="${path}")
  target_include_directories(${target} SYSTEM PRIVATE ${${package}_INCLUDE_DIRS})
  target_link_libraries(${target} PUBLIC ${CMAKE_DL_LIBS})
endfunction()
