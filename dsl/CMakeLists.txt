add_layer(dsl USES engine PACKAGES libutf8proc expat)
