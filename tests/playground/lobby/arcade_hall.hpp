// A lobby on virtual time, with scripts for pages.
#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "arcade/playable/playable_arcade.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "infantry/playable/playable_infantry.hpp"
#include "page_frame.hpp"
#include "rooms/lobby.hpp"
#include "royale/playable/playable_royale.hpp"
#include "skirmish/playable/playable_skirmish.hpp"
#include "support/files.hpp"
#include "support/toy_game.hpp"
#include "tanks/playable/playable_tanks.hpp"

namespace fairshot::playground {

using ::testing::HasSubstr;

inline constexpr double page_frame_s = 1.0 / 60;

template <typename Built, typename... Rest>
GameMaker hall_game(std::string name, Rest... rest) {
  return {std::move(name), [rest...](const MatchSetup& setup, Options& world) {
            return std::make_unique<Built>(setup, world, rest...);
          }};
}

/// A game with a fault that can be turned on.
class BrittleInfantry final : public sim::PlayableInfantry {
 public:
  using PlayableInfantry::PlayableInfantry;
  static inline bool breaks = false;

  void step_world(World& world) override {
    if (breaks) throw std::runtime_error("a gear slipped");
    PlayableInfantry::step_world(world);
  }
};

inline std::span<const GameMaker> hall_games() {
  static const std::vector<GameMaker> games = {hall_game<sim::PlayableInfantry>("infantry"),
                                               hall_game<sim::PlayableDogfight>("dogfight"),
                                               hall_game<sim::PlayableTanks>("tanks"),
                                               hall_game<sim::PlayableArcade>("arena", "arena"),
                                               hall_game<sim::PlayableArcade>("space", "space"),
                                               hall_game<sim::PlayableSkirmish>("skirmish"),
                                               hall_game<sim::PlayableRoyale>("royale"),
                                               hall_game<BrittleInfantry>("brittle"),
                                               testing::toy_game()};
  return games;
}

/// What one tab has been sent.
struct Tab {
  /// The newest message of a type, or null.
  Json last(std::string_view type) const {
    const auto found =
        std::find_if(messages.rbegin(), messages.rend(), [&](const Json& m) { return m["type"] == type; });
    return found == messages.rend() ? Json() : *found;
  }

  SocketId socket = no_socket;
  std::vector<Json> messages;
  PageFrame frame;
  std::size_t frames = 0;
  bool is_refused = false;
  /// Gives the controls for each frame. A tab with none asks for no frames.
  std::function<Json(const PageFrame&)> script;
};

inline Json hands_off(const PageFrame& /*frame*/) { return Json::object(); }

inline Json look_along(Vec3d way) { return {std::atan2(way.y, way.x), std::atan2(way.z, std::hypot(way.x, way.y))}; }

class Hall final : Sockets {
 public:
  /// `source` is a game, or the text of a scenario.
  explicit Hall(std::string source, std::vector<std::string> sets = {}, Traces traces = {}, Pacing pacing = {}) {
    if (source.find('=') != std::string::npos) source = folder.write("bout.toml", source);
    Offer offer{.rooms = read_room_plans(source, {hall_games(), std::move(sets)}, printed),
                .traces = std::move(traces),
                .pacing = pacing};
    lobby.emplace(std::move(offer), static_cast<Sockets&>(*this), models, shelf);
  }

  Tab& open() {
    Tab& tab = tabs_.emplace_back();
    lobby->opened(tab.socket = tabs_.size());
    return tab;
  }
  void close(Tab& tab) {
    tab.script = nullptr;
    lobby->closed(tab.socket, now_s);
  }
  void send(const Tab& tab, const Json& message) { lobby->received(tab.socket, message.dump(), now_s); }

  /// Its key follows from its name.
  Tab& join(const std::string& name = "Ann", const Json& more = Json::object()) {
    Tab& tab = open();
    Json request = {{"type", "join"}, {"key", "sixteen letters " + name}, {"name", name}};
    request.update(more);
    send(tab, request);
    tab.script = hands_off;
    return tab;
  }

  void play(double seconds, double frame_s = page_frame_s) {
    for (auto frames = std::lround(seconds / frame_s); frames > 0; --frames) {
      now_s += frame_s;
      lobby->advance(now_s);
      for (Tab& tab : tabs_) {
        if (!tab.script) continue;
        const Json& shown = tab.frame.json;
        Json input = {
            {"type", "input"}, {"shown", shown["number"]}, {"life", shown["life"]}, {"look", shown["startLook"]}};
        input.update(tab.script(tab.frame));
        send(tab, input);
      }
    }
  }
  /// False if it has not happened in time.
  bool play_until(double limit_s, const std::function<bool()>& has_happened) {
    for (const double last_s = now_s + limit_s; !has_happened(); play(page_frame_s)) {
      if (now_s > last_s) return false;
    }
    return true;
  }

  Json end(Tab& tab) {
    send(tab, {{"type", "end"}});
    return tab.last("result");
  }
  std::string fetch(const Json& url) const { return testing::read_text(shelf.find(url).value_or("")); }
  static Json summary_of(const Json& result) {
    return Json::parse(testing::read_text(result["folder"].get<std::string>() + "/summary.json"));
  }

  testing::ScratchFolder folder;
  std::ostringstream printed;
  ModelFolder models{folder.path() / "models"};
  ResultShelf shelf{folder.path() / "results", printed, printed};
  std::optional<Lobby> lobby;
  double now_s = 0;

 private:
  void send_text(SocketId socket, std::string text) override {
    if (socket == no_socket) return;
    Tab& tab = tabs_.at(socket - 1);
    if (tab.messages.emplace_back(Json::parse(text))["type"] == "world") tab.frame = {};
  }
  void send_binary(SocketId socket, std::string bytes) override {
    tabs_.at(socket - 1).frame = PageFrame(bytes);
    ++tabs_.at(socket - 1).frames;
  }
  void refuse(SocketId socket) override { tabs_.at(socket - 1).is_refused = true; }

  std::deque<Tab> tabs_;
};

}  // namespace fairshot::playground
