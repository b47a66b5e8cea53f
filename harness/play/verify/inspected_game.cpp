// Shows a match's calls to the inspector.
#include <algorithm>

#include "play/verify/inspector.hpp"
#include "play/verify/verify.hpp"
#include "play/verify/wrapped_game.hpp"

namespace fairshot::harness {
namespace {

/// Clients and views make many times as many calls as the truth does, and mostly the same ones.
constexpr unsigned sampled_call_period = 13;

class InspectedBot final : public Bot {
 public:
  InspectedBot(std::unique_ptr<Bot> bot, Inspector& inspector) : bot_(std::move(bot)), inspector_(inspector) {}

  void play(const Client& client, double now_s, void* input) override {
    noting_call("Bot::play", "input", client.tick(), [&] { bot_->play(client, now_s, input); });
    inspector_.check_input(client.tick(), input);
  }

  void exchange_messages(Client& client, double now_s) override {
    noting_call("Bot::exchange_messages", "", client.tick(), [&] { bot_->exchange_messages(client, now_s); });
  }

 private:
  std::unique_ptr<Bot> bot_;
  Inspector& inspector_;
};

class InspectedGame final : public WrappedGame {
 public:
  InspectedGame(std::unique_ptr<Playable> wrapped, Inspector& inspector)
      : WrappedGame(std::move(wrapped)), inspector_(inspector) {
    inspector_.check_description(game());
  }
  ~InspectedGame() override { inspector_.check_description(game()); }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    const bool lacks_input = std::ranges::any_of(items, [](const StepItem& item) { return item.input == nullptr; });
    noting_call(lacks_input ? step_without_input : "step", type_name(type), step.tick, [&] {
      const bool is_true = makes_truth(step), is_sample = is_sampled(steps_);
      if (!is_true && !is_sample) return pass_on_step(type, step, items);
      StepCall call(description(), type, step, items);
      std::vector<Stepped> results = watch_step(game(), type, step, items, &call);
      if (!is_true) return inspector_.check_step(game(), call, results);
      inspector_.check_true_step(game(), std::move(call), std::move(results), is_sample);
    });
  }

  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override {
    noting_call("pose_hull", type_name(type), moment.tick, [&] {
      game().pose_hull(type, moment, state, parts);
      // A view is blended and extrapolated, and so may take a pose that the truth never does.
      if (is_sampled(poses_)) inspector_.check_hull(game(), moment, {.type = type, .state = state});
    });
  }

  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override {
    noting_call("fly_rounds", description().rounds[kind].name, moment.tick, [&] {
      if (!is_sampled(flights_)) return game().fly_rounds(kind, moment, rounds);
      inspector_.check_flight(game(), kind, moment, rounds);
    });
  }

  float cast_world(Vec3d from, Vec3d to) const override {
    float share = 1;
    noting_call("cast_world", "", inspector_.tick(), [&] {
      share = game().cast_world(from, to);
      inspector_.check_cast(from, to, share);
    });
    return share;
  }

  Surface surface_at(Vec3d point, Vec3d direction) const override {
    Surface surface;
    noting_call("surface_at", "", inspector_.tick(), [&] {
      surface = game().surface_at(point, direction);
      inspector_.check_surface(point, direction, surface);
    });
    return surface;
  }

  void step_world(World& world) override {
    editing("step_world", world, [&] { game().step_world(world); });
    noting_call("pose_hull", "", world.moment().tick, [&] { inspector_.check_world(game(), world); });
  }

  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override {
    std::uint8_t result = 0;
    editing("apply_hit", world, [&] { result = game().apply_hit(world, hit, judged_state); });
    inspector_.count_hit();
    return result;
  }

  void round_stopped(World& world, const Key& round, RoundKindId kind, Vec3d point) override {
    editing("round_stopped", world, [&] { game().round_stopped(world, round, kind, point); });
  }

  void receive_message(World& world, const Message& message) override {
    editing("receive_message", world, [&] { game().receive_message(world, message); });
  }

  void while_paused(World& world, double paused_s) override {
    editing("while_paused", world, [&] { game().while_paused(world, paused_s); });
  }

  void message_refused(ChannelId channel, std::string_view why) const override {
    inspector_.report_refusal(channel, why);
    game().message_refused(channel, why);
  }

  bool visible(const World& world, ClientId viewer, const EntityView& entity) override {
    bool is_visible = true;
    noting_call("visible", type_name(entity.type), world.moment().tick,
                [&] { is_visible = game().visible(world, viewer, entity); });
    return is_visible;
  }

  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    std::uint8_t result = 0;
    noting_call("outcome", type_name(type), hit.tick, [&] { result = game().outcome(hit, type, state); });
    return result;
  }

  void unseat(World& world, ClientId client) override {
    noting_call("unseat", "", world.moment().tick, [&] { game().unseat(world, client); });
  }

  void seat(World& world, const Player& player) override {
    noting_call("seat", "", world.moment().tick, [&] { WrappedGame::seat(world, player); });
  }

  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override {
    std::unique_ptr<Bot> made = game().make_bot(bot, options, random);
    return made ? std::make_unique<InspectedBot>(std::move(made), inspector_) : nullptr;
  }

 private:
  static bool is_sampled(unsigned& calls) { return calls++ % sampled_call_period == 0; }
  const std::string& type_name(TypeId type) const { return description().types[type].name; }

  template <typename Rules>
  void editing(const char* function, World& world, Rules rules) {
    std::vector<std::pair<EntityView, StateCopy>> kept;
    for (std::size_t id = 0; id < description().types.size(); ++id) {
      const EntityType& type = description().types[id];
      if (type.hull.empty()) continue;  // Nothing can hit it on the way.
      for (const EntityView& entity : world.entities_of(static_cast<TypeId>(id))) {
        kept.emplace_back(entity, copy_state(type, entity.state));
      }
    }
    noting_call(function, "", world.moment().tick, rules);
    for (auto& [before, state] : kept) {
      before.state = state.data();
      if (const auto after = world.find(before.id)) {
        inspector_.check_jump(world.moment(), before, *after, Inspector::Mover::rules);
      }
    }
  }

  Inspector& inspector_;
  mutable unsigned steps_ = 0, poses_ = 0, flights_ = 0;
};

}  // namespace

GameCall& current_game_call() {
  thread_local GameCall call;
  return call;
}

std::unique_ptr<Playable> inspected(std::unique_ptr<Playable> game, Inspector& inspector) {
  return std::make_unique<InspectedGame>(std::move(game), inspector);
}

}  // namespace fairshot::harness
