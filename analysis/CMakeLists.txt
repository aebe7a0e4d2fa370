add_layer(analysis USES engine system Threads::Threads PACKAGES gmp)

include(${PROJECT_SOURCE_DIR}/cmake/LateLibrary.cmake)
use_late_library(analysis nauty nauty NAUTY_LIBRARY)
