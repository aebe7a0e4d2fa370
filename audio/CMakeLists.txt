add_layer(audio USES engine samples Threads::Threads PACKAGES portaudio-2.0 liblo sndfile rtmidi)
