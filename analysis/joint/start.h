// Where a joint search begins: at the top of the piece, or in the middle of a performance.
#pragma once
#include "analysis/joint/state.h"

// The search's start, before its first round. On a failure, which is the joint's, it means nothing.
JointState joint_state_start(Joint *joint);
