add_layer(system USES engine Threads::Threads PACKAGES jansson)
