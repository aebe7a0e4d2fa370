include_guard()

# embed_text_files(TARGET NAME FILE...)
# Compiles the files into `const EmbeddedFile NAME[]`, which system/embedded_file.h describes.
function(embed_text_files target name)
  set(entries "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    get_filename_component(file_name ${file} NAME)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${file_name}\", \"${bytes}\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.c CONTENT
       "#include \"system/embedded_file.h\"\nconst EmbeddedFile ${name}[] = {\n${entries}    {0}};\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()
