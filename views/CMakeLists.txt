add_layer(views USES live system)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/LateLibrary.cmake)
use_late_library(views libgvc gvc GRAPHVIZ_LIBRARY)
embed_text_files(views figure_styles ${CMAKE_CURRENT_SOURCE_DIR}/draw/figure.css)
