add_layer(io USES live system ${CMAKE_DL_LIBS} PACKAGES portaudio-2.0 liblo sndfile ogg rtmidi)

include(${PROJECT_SOURCE_DIR}/cmake/LateLibrary.cmake)
use_late_library(io fluidsynth fluidsynth FLUIDSYNTH_LIBRARY)
use_late_library(io libebur128 ebur128 EBUR128_LIBRARY)

pkg_check_modules(jack IMPORTED_TARGET GLOBAL jack)
if(jack_FOUND)
  target_compile_definitions(io PRIVATE PETRICHOR_JACK)
  target_link_libraries(io PUBLIC PkgConfig::jack)
endif()
