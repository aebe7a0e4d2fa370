if(PETRICHOR_MODELS)
  add_layer(dsl USES engine models PACKAGES libutf8proc EXCLUDE "/absent\\.c$")
else()
  add_layer(dsl USES engine PACKAGES libutf8proc
            EXCLUDE "/(model|embedded|petri_writer|pnml_writer|contest_formulas)\\.c$")
endif()
