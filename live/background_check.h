// The thorough check of each edit that waits and of what is playing, which is made again whenever a
// poke has changed what lies ahead. It can take minutes, so the host runs it where it likes.
#pragma once
#include "live/session.h"

typedef struct {
    Trial trial, unedited;
    bool is_edit; // that is still waiting; else it is what is playing
    EditCheck result;
    Effort effort;         // the host may lower its `bytes`
    atomic_bool *is_stale; // the session's, which cancels the effort
    uint64_t epoch;
    bool ran_short; // of memory
} CheckJob;

// False if every verdict is up to date; ask again once the session's `check_is_stale` is set. Only
// one job may be out at a time.
bool check_job_take(Session *session, CheckJob *job);
// Any thread may call this while the session goes on. It returns early if its verdict goes stale,
// or if memory runs out, which leaves the verdict unknown.
void check_job_run(CheckJob *job);
// Reports the verdict, withdraws an edit that it refuses, and frees the job.
void check_job_finish(Session *session, CheckJob *job);
