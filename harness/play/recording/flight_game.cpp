#include "play/recording/flight_game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "messages/text.hpp"
#include "play/live/briefing.hpp"
#include "play/match/roster.hpp"

namespace fairshot::harness {
namespace {

/// A tracer is drawn for no longer.
constexpr float longest_stand_in_flight_s = 10;

class StandInGame final : public Playable {
 public:
  explicit StandInGame(const Flight& flight) {
    for (const Flight::Type& type : flight.types) {
      described_.types.push_back(entity_type<Pose>(std::string(type.name),
                                                   {field("position", &Pose::position).as(Role::position),
                                                    field("orientation", &Pose::orientation).as(Role::orientation)},
                                                   type.hull));
    }
    for (const Flight::Weapon& kind : flight.weapons) {
      described_.rounds.push_back({.name = std::string(kind.name),
                                   .lifetime_s = std::min(kind.lifetime_s, longest_stand_in_flight_s),
                                   .instant_range_m = kind.instant_range_m,
                                   .blast_radius_m = kind.blast_radius_m,
                                   .swing_half_angle_rad = kind.instant_range_m > 0 ? kind.swing_half_angle_rad : 0});
    }
  }

  const Description& description() const override { return described_; }
  std::vector<std::string> vehicles() const override { return {}; }
  std::vector<std::string> bots() const override { return {}; }
  std::unique_ptr<Bot> make_bot(std::size_t /*bot*/, Options& /*options*/, Random /*random*/) const override {
    return {};
  }
  void seat(World& /*world*/, const Player& /*player*/) override {}

 private:
  Description described_;
};

void copy_within_range(const Field& field, const std::byte* from, std::byte* to) {
  with_scalar_type(field.scalar, [&]<typename Number>(Number value) {
    for (std::size_t at = field.offset, end = at + field.count * sizeof value; at < end; at += sizeof value) {
      std::memcpy(&value, from + at, sizeof value);
      // An angle drops whole turns only when it is sent.
      if constexpr (std::is_floating_point_v<Number>) {
        constexpr Number turn = 2 * std::numbers::pi_v<Number>;
        if (field.blend == Blend::angle && (value < field.min || value > field.max))
          value -= turn * std::floor((value - static_cast<Number>(field.min)) / turn);
      }
      const auto number = static_cast<double>(value);
      if (number >= field.min && number <= field.max) std::memcpy(to + at, &value, sizeof value);
    }
  });
}

}  // namespace

FlightGame::FlightGame(const Flight& flight, std::span<const GameMaker> games) : seed_(flight.header.seed) {
  try {
    find_real_game(flight, games);
  } catch (const std::runtime_error& error) {
    why_not_real_ = printable(error.what());
    spec_ = {.game = {std::string(flight.game), [&flight](const MatchSetup& /*setup*/, Options& /*world*/) {
                        return std::make_unique<StandInGame>(flight);
                      }}};
  }
  spec_.settings.tick_hz = flight.header.tick_hz;
  spec_.settings.policy = static_cast<Policy>(flight.header.policy);
  for (const std::string_view name : flight.players)
    spec_.groups.push_back({.name = name.empty() ? "unnamed" : std::string(name)});
}

void FlightGame::find_real_game(const Flight& flight, std::span<const GameMaker> games) {
  // A team's own server may keep anything as its briefing. Its game is then known only by its fingerprint.
  const bool is_briefed = flight.briefing.starts_with(R"({"format":)");
  const RoomBriefing briefing =
      is_briefed ? read_briefing(flight.briefing) : RoomBriefing{.setup = {flight.header.seed}};
  for (const GameMaker& maker : games) {
    if (is_briefed && maker.name != briefing.game) continue;
    spec_ = {.game = maker, .world = briefing.world, .lethal = briefing.setup.lethal};
    const std::unique_ptr<Playable> game = make_match_game(spec_, briefing.setup.seed);
    const Description& description = game->description();
    if (fingerprint(description) != flight.header.fingerprint || description.types.size() != flight.types.size() ||
        description.rounds.size() != flight.weapons.size())
      continue;
    seed_ = briefing.setup.seed;
    reads_states_ = state_layout(description) == flight.header.layout;
    return;
  }
  throw std::runtime_error(
      fmt::format("this build has no game that matches the server's '{}'; --plugin loads one", flight.game));
}

std::vector<std::uint64_t> FlightGame::state_of(const EntityType& type, Bytes recorded, const Pose& pose) const {
  std::vector<std::uint64_t> state((type.initial_state.size() + 7) / 8);
  auto* bytes = reinterpret_cast<std::byte*>(state.data());
  std::ranges::copy(type.initial_state, bytes);
  if (reads_states_ && recorded.size() == type.initial_state.size()) {
    for (const Field& each : type.fields) {
      if (!each.has_items()) copy_within_range(each, recorded.data(), bytes);
    }
  }
  RoleReader(type).set_pose(bytes, pose);
  return state;
}

}  // namespace fairshot::harness
