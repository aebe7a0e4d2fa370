add_layer(engine USES m PACKAGES libxxhash)
