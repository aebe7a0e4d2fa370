add_layer(strudel USES dsl audio PACKAGES libutf8proc)
