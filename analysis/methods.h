// What several checking methods share. The methods themselves are listed in method_table.h.
#pragma once
#include "analysis/decide.h"

// Shrinks a set of places to the largest inside it to which whatever takes from it also gives.
void shrink_to_trap(const Net *net, bool *in_trap);

// Whether a short plain search settles it, or meets an expression that fails.
bool is_small_enough_as_it_is(const Question *question);

// Asks only the subnets that the formula mentions.
bool decide_by_projection(const Question *question, Verdict *verdict);

// Decides each operand of `&` or `|` on its own, since they may be about different things.
void decide_operands(const Question *question, Verdict *verdict);

// Why a joint search cannot follow the voice for ever, if its pattern shows that; else NULL.
const char *why_voice_is_unsteady(const Search *search, uint32_t voice);

// Whether tokens fed to the net can keep a transition from firing. If not, a search with its feeds
// open is stuck wherever the net is.
bool feed_can_block(const Net *net);
