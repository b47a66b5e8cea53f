#include "c/history.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

fairshot_history::fairshot_history(const fairshot_history_def& def)
    : hooks(&def.hooks),
      history(accepted(History::create(to_cpp(def, HistoryConfig{.memory = hooks.hooks().memory})))),
      bodies(hooks.hooks().memory) {}

fairshot_body fairshot_default_body(fairshot_body_id id) { return to_c<fairshot_body>(Body{id}); }

fairshot_result fairshot_history_create(const fairshot_history_def* def, fairshot_history** history,
                                        fairshot_error* error) {
  return create(history, {error, __func__}, [&] { return new fairshot_history(given_or_default(def)); });
}

void fairshot_history_destroy(fairshot_history* history) { Release{}(history); }

fairshot_result fairshot_history_add_hull(fairshot_history* history, const fairshot_part* parts, size_t count,
                                          fairshot_hull_id* hull, fairshot_error* error) {
  give(hull, no_hull);
  return call(history, {error, __func__}, [&] {
    fairshot_hull_id& added = given(hull, "hull");
    added = accepted(history->history.add_hull(given_parts(parts, count, "parts")));
  });
}

fairshot_result fairshot_history_record(fairshot_history* history, fairshot_tick tick, const fairshot_body* bodies,
                                        size_t count, fairshot_error* error) {
  return call(history, {error, __func__}, [&] {
    history->bodies.clear();
    for (const fairshot_body& body : given(bodies, count, "bodies")) {
      history->bodies.push_back(
          to_cpp(body, Body{.parts = given_parts(body.parts, body.part_count, "a body's parts")}));
    }
    accepted(history->history.record(tick, history->bodies));
  });
}

fairshot_result fairshot_history_clear(fairshot_history* history, fairshot_error* error) {
  return call(history, {error, __func__}, [&] { history->history.clear(); });
}

fairshot_bool fairshot_history_find_pose(const fairshot_history* history, fairshot_body_id body, fairshot_instant when,
                                         fairshot_pose* pose) {
  return found_by(history, pose, [&] { return history->history.pose(body, twin(when)); });
}

fairshot_result fairshot_history_cast(fairshot_history* history, const fairshot_ray* ray, fairshot_instant when,
                                      fairshot_body_id ignored, const fairshot_body_hit** hits, size_t* count,
                                      fairshot_error* error) {
  return run_query(history, hits, count, {error, __func__},
                   [&] { return accepted(history->history.cast(given_ray(ray), twin(when), ignored)); });
}

fairshot_result fairshot_history_sweep(fairshot_history* history, const fairshot_round_path* rounds, size_t round_count,
                                       fairshot_instant start, fairshot_instant end, fairshot_body_id ignored,
                                       uint32_t layers, const fairshot_body_hit** hits, size_t* count,
                                       fairshot_error* error) {
  return run_query(history, hits, count, {error, __func__}, [&] {
    return accepted(
        history->history.sweep(twins(given(rounds, round_count, "rounds")), twin(start), twin(end), ignored, layers));
  });
}
