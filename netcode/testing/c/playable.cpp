// A C game's maker, bots and seating, as a `GameMaker`, `Bot`s and a `Playable`.
#include <map>

#include "c/client.hpp"
#include "c/controls.hpp"
#include "c/options.hpp"
#include "c/scenery.hpp"
#include "fairshot/game_makers.hpp"
#include "fairshot/playable_of.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

struct fairshot_playable final : Handle {
  fairshot_playable() { phase = Phase::running; }
  ~fairshot_playable() override {
    if (def.destroy != nullptr) def.destroy(user);
  }

  /// Calls back with the game's `user`, and then throws if the game has failed.
  template <typename Callback, typename... Arguments>
  auto call_back(Callback callback, Arguments... arguments) const {
    if constexpr (std::is_void_v<decltype(callback(user, arguments...))>) {
      callback(user, arguments...);
      resume_failure();
    } else {
      const auto result = callback(user, arguments...);
      resume_failure();
      return result;
    }
  }

  /// Calls `use` with a handle through which `client` can only be read.
  template <typename Use>
  void show(const Client& client, Use use) const {
    // The phase refuses every call that would change it.
    fairshot_client shown(world->game, const_cast<Client&>(client));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    shown.phase = Phase::running;
    use(&shown);
    shown.resume_failure();
  }

  fairshot_playable_def def{};  ///< Only its numbers and callbacks are valid.
  void* user = nullptr;
  std::vector<std::string> vehicles, bots;
  std::map<TypeId, std::pair<ControlScheme, decltype(fairshot_controls_def::steer)>> controls;
  std::optional<fairshot_world> world;
  std::unique_ptr<CallbackGame>
      game;  ///< Until a `CallbackPlayable` takes it, which must outlive its bots and controls.
};

namespace {

class CallbackBot final : public Bot {
 public:
  explicit CallbackBot(std::shared_ptr<const fairshot_playable> playable)
      : playable_(std::move(playable)), def_(playable_->def) {}
  ~CallbackBot() override {
    if (bot_ != nullptr && def_.destroy_bot != nullptr) def_.destroy_bot(playable_->user, bot_);
  }

  bool make(std::size_t kind, Options& table, Random random) {
    fairshot_options options{*playable_, table};
    const auto stream = std::bit_cast<fairshot_random>(random);
    bot_ = def_.make_bot(playable_->user, kind, &options, &stream);
    playable_->resume_failure();
    return bot_ != nullptr;
  }

  void play(const Client& client, double now_s, void* input) override {
    playable_->show(client,
                    [&](const fairshot_client* shown) { playable_->call_back(def_.play, bot_, shown, now_s, input); });
  }

  void exchange_messages(Client& client, double now_s) override {
    if (def_.exchange_messages == nullptr) return;
    playable_->show(client, [&](fairshot_client* lent) {
      lent->phase = Phase::lent;
      playable_->call_back(def_.exchange_messages, bot_, lent, now_s);
    });
  }

 private:
  std::shared_ptr<const fairshot_playable> playable_;
  const fairshot_playable_def& def_;
  void* bot_ = nullptr;
};

class CallbackPlayable final : public PlayableOf<CallbackGame> {
 public:
  explicit CallbackPlayable(std::shared_ptr<fairshot_playable> playable)
      : PlayableOf(std::move(playable->game)), playable_(std::move(playable)), def_(playable_->def) {}

  std::vector<std::string> vehicles() const override { return playable_->vehicles; }
  std::vector<std::string> bots() const override { return playable_->bots; }
  double fair_distance_m() const override {
    return def_.fair_distance_m > 0 ? def_.fair_distance_m : Playable::fair_distance_m();
  }

  std::unique_ptr<Bot> make_bot(std::size_t kind, Options& options, Random random) const override {
    auto bot = std::make_unique<CallbackBot>(playable_);
    if (!bot->make(kind, options, random)) return nullptr;
    return bot;
  }

  void seat(World& world, const Player& player) override {
    auto copy = to_c<fairshot_player>(player);
    copy.vehicle = player.vehicle;
    copy.has_spawn = player.spawn.has_value();
    copy.spawn = twin(player.spawn.value_or(Vec3d{}));
    playable_->lend([&] { def_.seat(playable_->user, game().handle_of(world), &copy); });
  }

  void unseat(World& world, ClientId client) override {
    if (def_.unseat == nullptr) return Playable::unseat(world, client);
    playable_->lend([&] { def_.unseat(playable_->user, game().handle_of(world), client); });
  }

  PlayerRecord player_record(ClientId client) const override {
    fairshot_player_record record{};
    if (def_.player_record != nullptr) playable_->call_back(def_.player_record, client, &record);
    return twin(record);
  }

  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    return def_.outcome != nullptr ? playable_->call_back(def_.outcome, twin_at(&hit), type, state) : unknown_outcome;
  }

  void describe_scenery(Scenery& drawn) const override {
    fairshot_scenery scenery{*playable_, drawn};
    if (def_.describe_scenery != nullptr) playable_->call_back(def_.describe_scenery, &scenery);
  }

  void describe_controls(TypeId type, ControlScheme& scheme) const override {
    const auto found = playable_->controls.find(type);
    if (found == playable_->controls.end()) return;
    scheme = found->second.first;
    if (found->second.second == nullptr) return;
    scheme.steer = [playable = playable_, type, steer = found->second.second](
                       const PlayerIntent& intent, const Client& client, const Drawn& self, void* input) {
      const fairshot_player_intent copy = intent_in_c(intent);
      playable->show(client, [&](const fairshot_client* shown) {
        playable->call_back(steer, type, &copy, shown, twin_at(&self), input);
      });
    };
  }

  void describe_hud(const Client& client, const Drawn& self, HudReadout& readout) const override {
    if (def_.describe_hud == nullptr) return;
    fairshot_hud hud{*playable_, description(), readout};
    playable_->show(client, [&](const fairshot_client* shown) {
      playable_->call_back(def_.describe_hud, shown, twin_at(&self), &hud);
    });
  }

 private:
  std::shared_ptr<fairshot_playable> playable_;
  const fairshot_playable_def& def_;
};

void define(fairshot_playable& playable, const fairshot_playable_def& def) {
  require(!playable.world, "the instance is already defined");
  const std::shared_ptr<const GameDefinition>& definition = given(def.game, "game").definition;
  require(def.seat != nullptr && def.make_bot != nullptr && def.play != nullptr, "set seat, make_bot and play");
  require(def.fair_distance_m >= 0 && std::isfinite(def.fair_distance_m), "fair_distance_m must be a number from 0 up");
  playable.vehicles = given_names(def.vehicles, def.vehicle_count, "a vehicle's name");
  playable.bots = given_names(def.bots, def.bot_count, "a bot's name");
  if (playable.vehicles.empty()) playable.vehicles = {"default"};
  if (playable.bots.empty()) playable.bots = {"ace"};
  require(playable.bots.front() == "ace", "the first bot must be named \"ace\"");
  for (const fairshot_controls_def& controls : given_definitions(def.controls, def.controls_count, "controls")) {
    given_type(definition->description, controls.type);
    require(playable.controls.try_emplace(controls.type, given_controls(controls), controls.steer).second,
            "two of the controls are for one type");
  }
  playable.game = std::make_unique<CallbackGame>(definition, playable);
  playable.game->serve(playable.world.emplace(fairshot_world{playable, *playable.game}));
  playable.user = definition->game.user;
  playable.def = def;
}

std::unique_ptr<Playable> make_playable(const fairshot_maker_def& maker, const MatchSetup& setup, Options& table) {
  auto playable = std::make_shared<fairshot_playable>();
  fairshot_options world{*playable, table};
  maker.make(maker.user, twin_at(&setup), &world, playable.get());
  playable->resume_failure();
  require(playable->game != nullptr, "its maker did not call fairshot_playable_define");
  return std::make_unique<CallbackPlayable>(std::move(playable));
}

}  // namespace

std::vector<GameMaker> fairshot::game_makers(const fairshot_maker_def* defs, std::size_t count) {
  std::vector<GameMaker> makers;
  for (const fairshot_maker_def& def : given_definitions(defs, count, "the makers")) {
    GameMaker& maker = makers.emplace_back(GameMaker{std::string(given_text(def.name, "a maker's name"))});
    if (def.make == nullptr) refuse("the game '" + maker.name + "' has no function to make it");
    maker.make = [def](const MatchSetup& setup, Options& world) { return make_playable(def, setup, world); };
  }
  return makers;
}

detail::CommandCall detail::command_call(const fairshot_command_def* given) {
  const fairshot_command_def def = given_definition(given);
  return {given_names(def.arguments, def.argument_count, "an argument"),
          given_names(def.program, def.program_word_count, "a word of the program"),
          given_names(def.files, def.file_count, "a file's path"), game_makers(def.games, def.game_count)};
}

fairshot_result fairshot_playable_define(fairshot_playable* playable, const fairshot_playable_def* def,
                                         fairshot_error* error) {
  fairshot_error own;
  const fairshot_result result =
      call_in_any_phase(playable, {&own, __func__}, [&] { define(*playable, given_definition(def)); });
  if (result == FAIRSHOT_OK) return result;
  fairshot_playable_fail(playable, own.message);
  give(error, own);
  return result;
}

void fairshot_playable_fail(fairshot_playable* playable, const char* why) {
  const char* cause = why != nullptr && *why != '\0' ? why : "the game failed, and did not say why";
  call_in_any_phase(playable, {nullptr, __func__},
                    [&] { playable->set_failure(FAIRSHOT_CALLBACK_FAILED, "the game", cause, cause); });
}
