include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/LateLibrary.cmake)
use_late_library(app libgvc gvc GRAPHVIZ_LIBRARY)
embed_text_files(app figure_styles ${CMAKE_CURRENT_LIST_DIR}/figure.css)
