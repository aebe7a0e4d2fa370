add_layer(engine USES m PACKAGES libxxhash)

# Kept rules draw by these odds, so they must round alike on every machine.
set_source_files_properties(net/outcomes.c net/chosen_round.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
