add_layer(io USES live system)
