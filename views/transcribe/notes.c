// Each part as a queue of note tokens.
#include "views/transcribe/transcribe.h"
#include "views/transcribe/transcript.h"

enum { TOKENS_PER_LINE = 4 };

static Rat in_cycles(const Transcript *transcript, int64_t ticks) {
    return rat_make(ticks, transcript->song->ticks_per_cycle);
}

static void write_tokens(Transcript *transcript, const MidiPart *part) {
    Text *out = transcript->out;
    int64_t before = 0, cycle = -1, on_line = 0;
    VEC_EACH (note, part->notes) {
        bool is_first = note == part->notes.items;
        int64_t now = note->start / transcript->song->ticks_per_cycle;
        text_add(out, is_first ? "" : ",");
        if (now != cycle)
            text_format(out, "\n%s// cycle %lld", is_first ? "" : "        ", (long long)now);
        on_line = now != cycle ? 0 : (on_line + 1) % TOKENS_PER_LINE;
        text_add(out, is_first ? "\nnotes : " : on_line == 0 ? "\n        " : " ");
        text_format(out, "(%s, %s", rat_text(in_cycles(transcript, note->start - before)).text,
                    part_is_drums(part) ? "" : "#");
        write_key_name(out, part_is_drums(part), note->key);
        text_format(out, ", %s, %d)", rat_text(in_cycles(transcript, note->length)).text,
                    note->velocity);
        before = note->start;
        cycle = now;
    }
    text_add(out, "\n\n");
}

// A transition is busy for a grid, and must be ready again for the next note.
static Rat grid_of(const Transcript *transcript, const MidiPart *part) {
    int64_t least = transcript->song->ticks_per_cycle;
    for (size_t i = 1; i < part->notes.count; i++) {
        int64_t gap = part->notes.items[i].start - part->notes.items[i - 1].start;
        least = gap > 0 ? MIN_OF(least, gap) : least;
    }
    return rat_min(in_cycles(transcript, least), (Rat){1, 64});
}

static void write_part(Transcript *transcript, const MidiPart *part) {
    Text *out = transcript->out;
    transcript_begin_net(transcript, part);
    text_format(out, "!grid %s   // no wait may be shorter, except 0\n!final 0\n",
                rat_text(grid_of(transcript, part)).text);
    write_tokens(transcript, part);
    text_format(out,
                ">notes(wait, key, length, vel) -[ pause @(wait) if wait > 0 ]-> "
                "due(key, length, vel)\n"
                "for i in 1..%zu {   // the most notes that start together\n"
                "  >notes(0, key, length, vel) -[ add.{i} ]-> due(key, length, vel)\n"
                "  due(key, length, vel) -[ sound.{i} @(length) overlap\n"
                "    : (played(%s(key), length, vel)) ]->\n"
                "}\n",
                part->chord_size, part_is_drums(part) ? "hit" : "midinote");
    transcript_end_net(transcript, part);
}

void transcribe_notes(Text *out, const MidiSong *song) {
    text_add(out, "// From a MIDI file. Each token is a note: (wait, key, length, velocity).\n"
                  "// The wait counts from the start of the note before, so 0 makes a chord.\n");
    Transcript transcript = transcript_begin(out, song);
    text_add(out, "\n// A pattern comes again on each cycle, so a longer note is slowed.\n"
                  "let played(sound, length, vel) = sound.velocity(vel / 127)"
                  ".slow(max(1, length))\n");
    VEC_EACH (part, song->parts)
        write_part(&transcript, part);
    transcript_free(&transcript);
}
