// A C game's maker, bots and seating, as a `GameMaker`, `Bot`s and a `Playable`.
#include "c/client.hpp"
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

  fairshot_playable_def def{};  ///< Only its numbers and callbacks are valid.
  void* user = nullptr;
  std::vector<std::string> vehicles, bots;
  std::optional<fairshot_world> world;
  std::unique_ptr<CallbackGame> game;  ///< From its definition until a `CallbackPlayable` takes it.
};

namespace {

class CallbackBot final : public Bot {
 public:
  CallbackBot(std::shared_ptr<const fairshot_playable> playable, const CallbackGame& game)
      : playable_(std::move(playable)), def_(playable_->def), game_(game) {}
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
    // The phase refuses every call that would change it.
    lend(const_cast<Client&>(client), Phase::running);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    playable_->call_back(def_.play, bot_, &*client_, now_s, input);
    client_->resume_failure();
  }

  void exchange_messages(Client& client, double now_s) override {
    if (def_.exchange_messages == nullptr) return;
    lend(client, Phase::lent);
    playable_->call_back(def_.exchange_messages, bot_, &*client_, now_s);
    client_->resume_failure();
  }

 private:
  void lend(Client& client, Phase phase) {
    if (!client_ || &client_->client != &client) client_.emplace(game_, client);
    client_->phase = phase;
  }

  std::shared_ptr<const fairshot_playable> playable_;
  const fairshot_playable_def& def_;
  const CallbackGame& game_;
  void* bot_ = nullptr;
  std::optional<fairshot_client> client_;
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
    auto bot = std::make_unique<CallbackBot>(playable_, game());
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
