#include "c/game.hpp"

#include "description/straight_flight.hpp"
#include "match/keyed_step.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

struct fairshot_step {
  Handle& owner() const { return player; }

  Handle& player;
  const CallbackGame& game;
  TypeId type;
  Step& step;
  std::span<const StepItem> items;
};

namespace fairshot::detail::c {

CallbackGame::CallbackGame(const fairshot_game* game, Handle& owner, fairshot_world* world)
    : definition_(given(game, "game").definition),
      game_(definition_->game),
      types_(definition_->types.data()),
      owner_(owner),
      world_(world) {}

void CallbackGame::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  const auto callback = types_[type].step;
  if (callback == nullptr) return Game::step(type, step, items);
  fairshot_step handle{owner_, *this, type, step, items};
  callback(game_.user, type, twin_at<Moment>(&step), &handle, twin_at(items.data()), items.size());
  owner_.resume_failure();
}

void CallbackGame::pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const {
  const auto callback = types_[type].pose_hull;
  if (callback == nullptr) return;
  auto* posed = reinterpret_cast<fairshot_part*>(parts.data());
  callback(game_.user, type, twin_at(&moment), state, posed, parts.size());
  if (!well_formed({posed, parts.size()})) blame_callback("pose_hull: " + std::string(malformed_part));
}

void CallbackGame::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  if (const auto callback = definition_->rounds[kind].fly) {
    callback(game_.user, kind, twin_at(&moment), twin_at(&rounds));
  } else if (game_.cast_world == nullptr) {
    fly_straight(moment, rounds, [](Vec3d /*from*/, Vec3d /*to*/) { return 1.0F; });
  } else {
    // The default would make two indirect calls a round.
    fly_straight(moment, rounds, [this](Vec3d from, Vec3d to) { return cast_world(from, to); });
  }
}

float CallbackGame::cast_world(Vec3d from, Vec3d to) const {
  const fairshot_vec3d start = twin(from), end = twin(to);
  return game_.cast_world != nullptr ? game_.cast_world(game_.user, &start, &end) : 1;
}

void CallbackGame::step_world(World& /*world*/) {
  if (game_.step_world != nullptr) owner_.lend([&] { game_.step_world(game_.user, world_); });
}

std::uint8_t CallbackGame::apply_hit(World& /*world*/, const Hit& hit, const void* judged_state) {
  std::uint8_t outcome = 0;
  if (game_.apply_hit == nullptr) return outcome;
  owner_.lend([&] { outcome = game_.apply_hit(game_.user, world_, twin_at(&hit), judged_state); });
  return outcome;
}

void CallbackGame::round_stopped(World& /*world*/, const Key& round, RoundKindId kind, Vec3d point) {
  if (game_.round_stopped == nullptr) return;
  const fairshot_vec3d place = twin(point);
  owner_.lend([&] { game_.round_stopped(game_.user, world_, twin_at(&round), kind, &place); });
}

bool CallbackGame::visible(const World& /*world*/, ClientId viewer, const EntityView& entity) {
  return game_.visible == nullptr || game_.visible(game_.user, world_, viewer, twin_at(&entity)) != 0;
}

}  // namespace fairshot::detail::c

fairshot_result fairshot_step_fire(fairshot_step* step, const fairshot_step_item* shooter, const fairshot_shot* shot,
                                   fairshot_error* error) {
  return call<Phase::running>(step, {error, __func__}, [&] {
    const fairshot_shot& fired = given(shot, "shot");
    const Shot round{fired.kind, fired.fraction, twin(fired.origin), twin(fired.velocity_mps)};
    require(detail::is_sane(step->game.description(), round),
            "the shot's kind is unknown, its fraction is out of range, or its origin or velocity is not below 1e9");
    step->step.fire(*twin_at(&given(shooter, "shooter")), round);
  });
}

fairshot_result fairshot_step_emit(fairshot_step* step, const fairshot_step_item* source, const fairshot_effect* effect,
                                   fairshot_error* error) {
  return call<Phase::running>(step, {error, __func__}, [&] {
    step->step.emit(*twin_at(&given(source, "source")), twin(given(effect, "effect")));
  });
}

fairshot_result fairshot_step_coast(fairshot_step* step, const fairshot_step_item* items, size_t count,
                                    fairshot_error* error) {
  return call<Phase::running>(step, {error, __func__}, [&] {
    require(count <= step->items.size(), "count is more than the callback was given");
    for (const fairshot_step_item& item : given(items, count, "items")) {
      require(item.state != nullptr, "an item's state is NULL");
    }
    step->game.Game::step(step->type, step->step, {twin_at(items), count});
  });
}

fairshot_random fairshot_step_get_random(const fairshot_step* step, const fairshot_step_item* item, uint64_t purpose) {
  if (step == nullptr || item == nullptr) return {};
  return std::bit_cast<fairshot_random>(step->step.random({twin(item->id)}, purpose));
}

uint64_t fairshot_step_get_seed(const fairshot_step* step) { return step != nullptr ? step->step.seed : 0; }
