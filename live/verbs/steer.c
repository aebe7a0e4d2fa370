// `steer`: settles who wins each conflict on the way to a place.
#include "analysis/choice/steering.h"
#include "live/verbs/verb.h"

enum { CHOICES_SHOWN = 12 };

static void write_route(Text *out, const Net *net, uint32_t place, const SteeredRoute *route) {
    text_format(out, "`%s` is reached at cycle %s", net->places[place].name,
                rat_text(route->arrival).text);
    size_t count = route->firings.count, shown = 0;
    VEC_EACH (firing, route->firings)
        if ((firing->chosen || count <= CHOICES_SHOWN) && shown++ < CHOICES_SHOWN)
            text_format(out, "%s%s at %s", shown == 1 ? ", by " : ", ",
                        net->transitions[firing->transition].name, rat_text(firing->at).text);
    text_add(out, shown > CHOICES_SHOWN ? ", …\n" : "\n");
}

bool verb_steer(const VerbCall *call) {
    Poke poke = {0};
    if (!verb_find_node(call, &poke))
        return false;
    Handover *handover = call->update->handover;
    const NetPlan *net = &handover->nets[poke.net];
    SubnetIndex where = net->subnets.of_place[poke.node];
    SubnetPlan *plan = &net->plans[where.subnet];
    if (!plan->resumed)
        return message_error(call->messages, "this part of `%s` has failed; edit or reset it first",
                             net->subnets.whole->name);
    // A performer cannot hit a bar line exactly, so the cycles count from the next.
    Rat at = rat_add(rat_int(rat_ceil(handover->at)), call->command->within);
    Performance *feeders = handover_perform(handover);
    if (call->state)
        performance_set_past(feeders, set_state_playing(call->state).performance);
    Destination destination = {&plan->opening.cursor, handover->store,
                               performance_feeder(feeders, poke.net), where.index, at};
    SteeredRoute route;
    Failure failure = {0};
    bool found = steering_find(&destination, &route, &failure);
    performance_free(feeders);
    if (!found)
        return message_error(call->messages, "%s", failure.message);
    steering_apply(&route, &plan->opening.cursor.state);
    plan->faithful = false;
    plan->earlier = EARLIER_LOOP;
    write_route(&call->update->answer, plan->opening.cursor.state.net, where.index, &route);
    VEC_FREE(route.firings);
    return true;
}
