add_layer(models USES typed PACKAGES expat)
