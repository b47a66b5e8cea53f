#include "c/arguments.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

struct fairshot_history final : Handle {
  explicit fairshot_history(const fairshot_history_def& def)
      : hooks(def.hooks),
        history(accepted(History::create({def.ticks, hooks.hooks().memory}))),
        bodies(hooks.hooks().memory) {}

  UserHooks hooks;
  History history;
  std::pmr::vector<Body> bodies;  ///< Copied, because the layout of a `std::span` cannot be proven.
};

fairshot_body fairshot_default_body(fairshot_body_id id) { return {.id = id, .pose = twin(Pose{}), .hull = no_hull}; }

fairshot_history_def fairshot_default_history_def() { return {.ticks = static_cast<uint32_t>(HistoryConfig{}.ticks)}; }

fairshot_result fairshot_history_create(const fairshot_history_def* def, fairshot_history** history,
                                        fairshot_error* error) {
  return create(history, {error, __func__},
                [&] { return new fairshot_history(def != nullptr ? *def : fairshot_default_history_def()); });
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
      history->bodies.push_back({body.id, twin(body.pose), body.hull,
                                 given_parts(body.parts, body.part_count, "a body's parts"), body.teleported != 0});
    }
    accepted(history->history.record(tick, history->bodies));
  });
}

fairshot_result fairshot_history_clear(fairshot_history* history, fairshot_error* error) {
  return call(history, {error, __func__}, [&] { history->history.clear(); });
}

fairshot_tick fairshot_history_get_oldest_tick(const fairshot_history* history) {
  return value_of(history, [&] { return history->history.oldest_tick(); });
}

fairshot_tick fairshot_history_get_newest_tick(const fairshot_history* history) {
  const auto newest = [&] { return history->history.newest_tick(); };
  return value_of(history, newest, -1);
}

fairshot_bool fairshot_history_find_pose(const fairshot_history* history, fairshot_body_id body, fairshot_instant when,
                                         fairshot_pose* pose) {
  const std::optional<Pose> found = value_of(history, [&] { return history->history.pose(body, twin(when)); });
  give(pose, twin(found.value_or(Pose{})));
  return found.has_value();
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
