// Everything that a performer can ask for, one row each. A row gives the verb, its operands (the
// parser counts them, and `send --help` shows them), its help, the function in verbs/ that does it,
// its traits (live/command.h), and a number by which a function tells its verbs apart.
#pragma once

// clang-format off
#define LIVE_VERBS(X) \
    X("inject", "PLACE [COLOUR]", "add a token, or --count of them", \
      verb_poke, VERB_POKES | VERB_TAKES_NAMES, POKE_INJECT) \
    X("remove", "PLACE", "take the oldest token away, or --count of them", \
      verb_poke, VERB_POKES | VERB_TAKES_NAMES, POKE_REMOVE) \
    X("clear", "PLACE", "empty a place", \
      verb_poke, VERB_POKES | VERB_TAKES_NAMES, POKE_CLEAR) \
    X("fire", "TRANSITION", "fire it out of turn, if it has what it needs", \
      verb_poke, VERB_POKES | VERB_TAKES_NAMES, POKE_FIRE) \
    X("goto", "PLACE", "end the running section and move its token here", \
      verb_poke, VERB_POKES | VERB_TAKES_NAMES | VERB_QUANTIZED, POKE_GOTO) \
    X("steer", "PLACE", "get there by the net's own firings: soonest, or --in some cycles", \
      verb_steer, VERB_POKES, 0) \
    X("reset", "[NET]", "start a net, or all of them, again from the top", \
      verb_reset, VERB_POKES | VERB_TAKES_NAMES, 0) \
    X("eval", "FILE|-", "play this text in place of the piece, or with --block merge it in", \
      verb_edit, VERB_EDITS | VERB_BRINGS_TEXT | VERB_QUANTIZED | VERB_FADES, EDIT_TEXT) \
    X("next", "FILE|-", "start another song from its top, on the next bar", \
      verb_edit, VERB_EDITS | VERB_BRINGS_TEXT | VERB_FADES, EDIT_NEXT) \
    X("once", "EXPR", "play one cycle of a pattern", verb_once, VERB_BRINGS_CODE, 0) \
    X("undo", "", "take back the last edit", verb_edit, VERB_EDITS | VERB_QUANTIZED, EDIT_UNDO) \
    X("redo", "", "make it again", verb_edit, VERB_EDITS | VERB_QUANTIZED, EDIT_REDO) \
    X("set", "NAME EXPR", "override a `let`", verb_edit, VERB_EDITS, EDIT_SET) \
    X("unset", "[NAME...]", "end those overrides, or all of them", \
      verb_edit, VERB_EDITS, EDIT_UNSET) \
    X("mute", "VOICE...", "silence voices", \
      verb_mute, VERB_TAKES_NAMES | VERB_FADES, true) \
    X("unmute", "[VOICE...]", "bring them back, or everything", \
      verb_mute, VERB_TAKES_NAMES | VERB_FADES, false) \
    X("stop", "VOICE...", "silence voices until they are evaluated again", \
      verb_stop, VERB_TAKES_NAMES | VERB_FADES, 0) \
    X("solo", "VOICE...", "hear only these and any others soloed", \
      verb_solo, VERB_TAKES_NAMES | VERB_FADES, true) \
    X("unsolo", "[VOICE...]", "end their solo, or every solo", \
      verb_solo, VERB_TAKES_NAMES | VERB_FADES, false) \
    X("hush", "", "silence everything until the next edit or unmute", verb_hush, 0, 0) \
    X("cps", "X", "change the tempo, in cycles a second", verb_tempo, VERB_RAMPS, 1) \
    X("bpm", "X", "change the tempo, in beats a minute", verb_tempo, VERB_RAMPS, 240) \
    X("nudge", "MS", "move the beat later by so many milliseconds, or earlier", \
      verb_nudge, VERB_AT_ONCE, 0) \
    X("seek", "CYCLE", "jump to where the untouched piece is at that cycle", verb_seek, 0, 0) \
    X("pause", "", "stop the clock", verb_pause, 0, true) \
    X("resume", "", "start it again", verb_pause, VERB_AT_ONCE, false) \
    X("knob", "N VALUE", "set cc(N) to a value from 0 to 1", verb_knob, 0, 0) \
    X("offset", "[OUTPUT=MS...]", "make one output later than the rest, or show the offsets", \
      verb_offset, VERB_UNLOGGED, 0) \
    X("status", "", "show the cycle, tempo, voices and markings", verb_status, VERB_UNLOGGED, 0) \
    X("watch", "", "print a JSON line for each step and firing as it sounds", \
      verb_watch, VERB_UNLOGGED, 0) \
    X("quit", "", "fade out and finish", verb_quit, VERB_UNLOGGED, 0)
// clang-format on
