add_layer(analysis USES engine Threads::Threads PACKAGES gmp)
