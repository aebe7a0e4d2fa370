// Among a piece's sample folders, this name leaves an installed Dirt-Samples out.
#pragma once

#define BUILT_IN_FOLDER "built-in"
