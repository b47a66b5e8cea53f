// Eight aces play one feature of skirmish through the real netcode, while a test looks at their frames.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "describe/scenario/scenario.hpp"
#include "play/match/observer.hpp"
#include "score/scoring/round_record.hpp"
#include "skirmish/playable/playable_skirmish.hpp"

namespace fairshot::testing {

/// One client's frame.
struct Screen {
  const Drawn* find(EntityId id) const {
    const auto found = std::ranges::find(client.frame(), id, &Drawn::id);
    return found == client.frame().end() ? nullptr : &*found;
  }
  std::vector<Drawn> all(TypeId type) const {
    std::vector<Drawn> found;
    std::ranges::copy_if(client.frame(), std::back_inserter(found),
                         [&](const Drawn& each) { return each.type == type; });
    return found;
  }
  const sim::Trooper& self() const { return own.as<sim::Trooper>(); }

  Client& client;
  const Drawn& own;
  double now_s;
};

class Samples {
 public:
  void add(double value) { values_.push_back(value); }
  std::size_t count() const { return values_.size(); }
  double at_share(double share) {
    if (values_.empty()) return 0;
    std::ranges::sort(values_);
    return values_[static_cast<std::size_t>(share * static_cast<double>(values_.size() - 1))];
  }
  double largest() { return at_share(1); }

 private:
  std::vector<double> values_;
};

struct Share {
  void add(bool counts) { ++all, some += counts ? 1 : 0; }
  double value() const { return static_cast<double>(some) / std::max(all, 1); }

  int all = 0, some = 0;
};

struct SkirmishLink {
  int rtt_ms, loss_percent;

  std::string label() const { return fmt::format("{} ms, {}% loss", rtt_ms, loss_percent); }
  friend void PrintTo(const SkirmishLink& link, std::ostream* out) { *out << link.rtt_ms << "ms" << link.loss_percent; }
};

class WatchedSkirmish : public ::testing::TestWithParam<SkirmishLink>, private harness::MatchObserver {
 protected:
  static constexpr double frame_s = 1.0 / 60;

  harness::Tally play(std::string_view feature, int duration_s) {
    const GameMaker maker = {"skirmish", [](const MatchSetup& setup, Options& world) {
                               return std::make_unique<sim::PlayableSkirmish>(setup, world);
                             }};
    const std::string scenario = fmt::format(
        "duration_s = {}\nlethal = {}\nworld.feature = '{}'\n{}\n[[clients]]\ncount = 8\n{}\n"
        "link = {{ rtt_ms = {}, jitter_ms = 10, loss = {} }}",
        duration_s, lethal, feature, scenario_keys, client_keys, GetParam().rtt_ms, GetParam().loss_percent / 100.0);
    const harness::MatchSpec match = harness::parse_cases(scenario, "skirmish", {.games = {&maker, 1}}).at(0).match;
    return harness::play_match(match, seed, {.observers = {this}})->total();
  }

  /// The agreement of the rounds that `is_chosen` picks as they are fired, over those that are contested for a trooper
  /// who is not on the shooter's own vehicle.
  Share agreement_of(std::string_view feature, int duration_s, const std::function<bool(const Screen&)>& is_chosen) {
    std::map<Key, std::set<EntityId>> victims;
    const auto watch = std::exchange(on_frame, {});
    on_frame = [&](const Screen& screen) {
      if (watch) watch(screen);
      if (screen.client.fired().empty() || !is_chosen(screen)) return;
      for (const Drawn& other : screen.all(sim::skirmish_type::trooper)) {
        if (other.as<sim::Trooper>().parent == screen.self().parent) continue;
        for (const FiredRound& round : screen.client.fired()) victims[round.key].insert(other.id);
      }
    };
    Share agreement;
    on_round = [&](const harness::RoundRecord& round, const harness::ShotRow& row) {
      const std::set<EntityId>& counted = victims[round.key];
      if ((round.seen && counted.contains(round.seen->target)) ||
          (round.registered && counted.contains(round.registered->target))) {
        agreement.add(row.agrees());
      }
    };
    play(feature, duration_s);
    return agreement;
  }

  static Share agreement_in(const harness::Tally& tally) {
    return {static_cast<int>(tally.shots.contested), static_cast<int>(tally.shots.agreed)};
  }

  /// Gathers the agreement of the rounds that none of these rules for the victim's protection decided.
  void count_unprotected(Share& agreement, std::set<harness::Cause> rules) {
    on_round = [&agreement, rules = std::move(rules)](const harness::RoundRecord&, const harness::ShotRow& row) {
      if (row.contested() && (row.agrees() || !rules.contains(row.cause.value()))) agreement.add(row.agrees());
    };
  }

  /// The targets are set for the link with 20% loss. The other has looser bounds.
  static void expect_agreement(const Share& agreement, double target) {
    const bool has_targets = GetParam().loss_percent == 20;
    EXPECT_GE(agreement.all, has_targets ? 500 : 300);
    EXPECT_GE(agreement.value(), has_targets ? target : target - 0.04);
  }

  // These print the lines that scripts/figures reads.
  static void report(std::string_view name, Samples& samples) {
    fmt::print("figure: {} | {} | {} | {:.3f} | {:.3f} | {:.3f} | {:.3f}\n", name, GetParam().label(), samples.count(),
               samples.at_share(0.5), samples.at_share(0.95), samples.at_share(0.99), samples.largest());
  }
  static void report(std::string_view name, const Share& share) {
    fmt::print("share: {} | {} | {} | {:.4f}\n", name, GetParam().label(), share.all, share.value());
  }

  const sim::Skirmish game;
  const sim::SkirmishFigures& figures = game.rules().figures;
  std::uint64_t seed = 1;
  bool lethal = false;
  std::string scenario_keys, client_keys;
  std::function<void(const Screen&)> on_frame;
  std::function<void(Server&)> on_server;
  std::function<void(const harness::RoundRecord&, const harness::ShotRow&)> on_round;

 private:
  void client_updated(std::size_t /*client*/, Client& machine, double now_s) override {
    const auto own = std::ranges::find_if(machine.frame(), [&](const Drawn& each) {
      return each.type == sim::skirmish_type::trooper && each.owner == machine.id();
    });
    constexpr double warmup_s = 2;
    if (on_frame && now_s > warmup_s && own != machine.frame().end()) on_frame({machine, *own, now_s});
  }
  void server_updated(const Playable& /*game*/, Server& server, double /*now_s*/) override {
    if (on_server) on_server(server);
  }
  void round_scored(const harness::RoundRecord& round, const harness::ShotRow& row) override {
    if (on_round) on_round(round, row);
  }
};

}  // namespace fairshot::testing
