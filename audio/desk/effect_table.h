// The desk's effects, in the order that the sound goes through them. EFFECT(name) stands for the
// BusEffect `name_effect`, which a file in effects/ defines.
EFFECT(high_pass)
EFFECT(equaliser)
EFFECT(drive)
EFFECT(low_pass)
EFFECT(chorus)
EFFECT(compressor)
EFFECT(dj_filter)
EFFECT(fader)
