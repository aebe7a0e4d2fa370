// libsndfile numbers each Ogg stream at random, which would make two renders differ.
#pragma once

// Renumbers the finished file by what is in it. Returns 0, or an errno.
int ogg_fix_serial(int descriptor);
