add_layer(io USES live system ${CMAKE_DL_LIBS} PACKAGES portaudio-2.0 liblo sndfile ogg rtmidi)
