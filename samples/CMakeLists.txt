add_layer(samples USES engine)
