add_layer(views USES live system)
