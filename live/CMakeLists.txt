add_layer(live USES dsl analysis audio PACKAGES jansson)
