#include "c/game.hpp"

#include "description/straight_flight.hpp"

namespace fairshot::detail::c {

CallbackGame::CallbackGame(std::shared_ptr<const GameDefinition> definition, Handle& owner)
    : definition_(std::move(definition)), game_(definition_->game), types_(definition_->types.data()), owner_(owner) {}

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
  owner_.resume_failure();
  if (!well_formed({posed, parts.size()})) blame_callback("pose_hull: " + std::string(malformed_part));
}

void CallbackGame::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  if (const auto callback = definition_->rounds[kind].fly) {
    callback(game_.user, kind, twin_at(&moment), twin_at(&rounds));
  } else if (game_.cast_world == nullptr || game_.stop_rounds != nullptr) {
    fly_straight(moment, rounds, [](Vec3d /*from*/, Vec3d /*to*/) { return 1.0F; });
    if (game_.stop_rounds != nullptr) game_.stop_rounds(game_.user, twin_at(&rounds));
  } else {
    // The default would make two indirect calls a round.
    fly_straight(moment, rounds, [this](Vec3d from, Vec3d to) { return cast_world(from, to); });
  }
  owner_.resume_failure();
}

float CallbackGame::cast_world(Vec3d from, Vec3d to) const {
  if (game_.cast_world == nullptr) return 1;
  const fairshot_vec3d start = twin(from), end = twin(to);
  const float share = game_.cast_world(game_.user, &start, &end);
  owner_.resume_failure();
  return share;
}

void CallbackGame::step_world(World& world) {
  if (game_.step_world != nullptr) owner_.lend([&] { game_.step_world(game_.user, handle_of(world)); });
}

std::uint8_t CallbackGame::apply_hit(World& world, const Hit& hit, const void* judged_state) {
  std::uint8_t outcome = 0;
  if (game_.apply_hit == nullptr) return outcome;
  owner_.lend([&] { outcome = game_.apply_hit(game_.user, handle_of(world), twin_at(&hit), judged_state); });
  return outcome;
}

void CallbackGame::round_stopped(World& world, const Key& round, RoundKindId kind, Vec3d point) {
  if (game_.round_stopped == nullptr) return;
  const fairshot_vec3d place = twin(point);
  owner_.lend([&] { game_.round_stopped(game_.user, handle_of(world), twin_at(&round), kind, &place); });
}

void CallbackGame::select_visible(const World& world, ClientId viewer, std::span<const EntityView> entities,
                                  std::span<bool> shown) {
  if (game_.select_visible != nullptr) {
    const std::span flags(reinterpret_cast<fairshot_bool*>(shown.data()), shown.size());
    game_.select_visible(game_.user, handle_of(world), viewer, twin_at(entities.data()), flags.data(), flags.size());
    // C could leave any byte in a `bool`.
    for (fairshot_bool& flag : flags) flag = flag != 0;
  } else if (game_.visible != nullptr) {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      shown[i] = game_.visible(game_.user, handle_of(world), viewer, twin_at(&entities[i])) != 0;
    }
  }
  owner_.resume_failure();
}

Surface CallbackGame::surface_at(Vec3d point, Vec3d direction) const {
  if (game_.surface_at == nullptr) return Game::surface_at(point, direction);
  const fairshot_vec3d place = twin(point), heading = twin(direction);
  fairshot_surface surface = twin(Surface{Vec3f(-direction)});
  game_.surface_at(game_.user, &place, &heading, &surface);
  owner_.resume_failure();
  return twin(surface);
}

void CallbackGame::receive_message(World& world, const Message& message) {
  if (game_.receive_message == nullptr) return;
  const auto copy = to_c<fairshot_message>(message);
  owner_.lend([&] { game_.receive_message(game_.user, handle_of(world), &copy); });
}

void CallbackGame::while_paused(World& world, double paused_s) {
  if (game_.while_paused != nullptr) owner_.lend([&] { game_.while_paused(game_.user, handle_of(world), paused_s); });
}

void CallbackGame::message_refused(ChannelId channel, std::string_view why) const {
  const std::vector<Channel>& channels = description().channels;
  refusal_ = "channel " + (channel < channels.size() ? channels[channel].name : std::to_string(channel)) + ": ";
  refusal_ += why;
  if (game_.message_refused != nullptr) game_.message_refused(game_.user, channel, refusal_.c_str());
}

}  // namespace fairshot::detail::c
