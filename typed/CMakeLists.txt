add_layer(typed USES engine)
