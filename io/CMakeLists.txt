add_layer(io USES live system PACKAGES portaudio-2.0 liblo sndfile ogg rtmidi)
