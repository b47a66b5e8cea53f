#include "description/timing.hpp"
#include "fairshot/flight.hpp"
#include "support/storage.hpp"

namespace fairshot {
namespace {

// These sums of their members' sizes show that the structs have no padding.
static_assert(sizeof(FlightHeader) == 64 && sizeof(FlightType) == 2 && sizeof(FlightPart) == 44 &&
              sizeof(FlightWeapon) == 16 && sizeof(FlightKey) == 16 && sizeof(FlightRound) == 56 &&
              sizeof(FlightBody) == 64 && sizeof(FlightStrike) == 160 && sizeof(FlightVerdict) == 40);

/// Far beyond any game's world, and small enough for a replay's arithmetic.
constexpr double greatest_flight_number = 1e12;
constexpr std::size_t max_flight_kinds = 256;

bool is_sane(double value) { return std::abs(value) < greatest_flight_number; }
template <typename T>
bool is_sane(Vec3<T> v) {
  return is_sane(v.x) && is_sane(v.y) && is_sane(v.z);
}
bool is_sane(Quat q) { return dot(q, q) < 4; }
bool is_sane(const Pose& pose) { return is_sane(pose.position) && is_sane(pose.orientation); }
bool is_flight_tick(Tick tick) { return tick > -detail::max_tick && tick < detail::max_tick; }

class FlightReader {
 public:
  /// False if the record cannot be.
  bool read(FlightRecord kind, Bytes record) {
    record_ = record;
    is_short_ = false;
    return read(kind) && !is_short_;
  }

  Flight flight;

 private:
  template <typename Record>
  Record take() {
    is_short_ = record_.size() < sizeof(Record);
    if (is_short_) return {};
    const auto taken = detail::load<Record>(record_.data(), 0);
    record_ = record_.subspan(sizeof taken);
    return taken;
  }
  std::string_view text() const { return {reinterpret_cast<const char*>(record_.data()), record_.size()}; }

  bool admit(ClientId client) {
    if (client >= max_clients) return client == no_client;
    if (client >= flight.players.size()) flight.players.resize(client + 1);
    return true;
  }
  bool admit(const FlightKey& key) {
    return is_flight_tick(key.tick) && key.kind < flight.weapons.size() && admit(key.client);
  }

  bool read(FlightRecord kind) {
    switch (kind) {
      case FlightRecord::header:
        return read_header();
      case FlightRecord::match:
        flight.match = text();
        return true;
      case FlightRecord::briefing:
        flight.briefing = text();
        return true;
      case FlightRecord::player:
        return read_player();
      case FlightRecord::type:
        flight.types.push_back({take<FlightType>(), text()});
        return flight.types.size() <= max_flight_kinds;
      case FlightRecord::part:
        return read_part();
      case FlightRecord::weapon:
        return read_weapon();
      case FlightRecord::round:
        return read_round();
      case FlightRecord::body:
        return read_body();
      case FlightRecord::strike:
        return read_strike();
      case FlightRecord::verdict:
        return read_verdict();
      case FlightRecord::end:
        flight.is_whole = true;
    }
    return true;
  }

  bool read_header() {
    const FlightHeader& header = flight.header = take<FlightHeader>();
    flight.game = text();
    return header.format == flight_format && header.tick_hz > 0 && header.tick_hz <= 1000 &&
           header.policy < policy_names.size() && is_flight_tick(header.first_tick) &&
           is_flight_tick(header.last_tick) && is_flight_tick(header.refused_tick) && header.refused_client >= -1 &&
           header.refused_client < static_cast<std::int64_t>(max_clients);
  }

  bool read_player() {
    const auto client = take<ClientId>();
    if (client == no_client || !admit(client)) return false;
    flight.players[client] = text();
    return true;
  }

  bool read_part() {
    const auto part = take<FlightPart>();
    if (flight.types.empty() || flight.types.back().hull.size() > UINT16_MAX) return false;
    flight.types.back().hull.push_back({.id = part.id,
                                        .shape = static_cast<Shape>(part.shape),
                                        .enabled = part.enabled != 0,
                                        .centre = part.centre,
                                        .orientation = part.orientation,
                                        .size_m = part.size_m});
    return part.shape <= static_cast<int>(Shape::capsule) && is_sane(part.centre) && is_sane(part.size_m) &&
           is_sane(part.orientation);
  }

  bool read_weapon() {
    const Flight::Weapon& kind = flight.weapons.emplace_back(Flight::Weapon{take<FlightWeapon>(), text()});
    return flight.weapons.size() <= max_flight_kinds &&
           std::ranges::all_of(
               std::array{kind.lifetime_s, kind.instant_range_m, kind.blast_radius_m, kind.swing_half_angle_rad},
               [](float each) { return each >= 0 && is_sane(each); });
  }

  // A game may let a number run away, and the rest of the match is still worth seeing.
  bool read_round() {
    const auto round = take<FlightRound>();
    if (is_sane(round.origin) && is_sane(round.velocity_mps) && std::abs(round.fraction) <= 1)
      flight.rounds.push_back(round);
    return admit(round.key);
  }

  bool read_body() {
    const auto body = take<FlightBody>();
    if (is_sane(body.pose)) flight.bodies.push_back({body, record_});
    return is_flight_tick(body.tick) && body.type < flight.types.size() && admit(body.viewer) && admit(body.owner);
  }

  bool read_strike() {
    const auto strike = take<FlightStrike>();
    if (is_sane(strike.target_pose) && is_sane(strike.point) && is_sane(strike.from) && is_sane(strike.velocity_mps) &&
        is_sane(strike.point_in_part) && std::abs(strike.fraction) <= 1)
      flight.strikes.push_back({strike, record_});
    return admit(strike.key) && is_flight_tick(strike.tick) && strike.type < flight.types.size() &&
           admit(strike.victim) && strike.ruling <= FlightStrike::Ruling::claimed &&
           strike.cause <= Disagreement::unexplained && strike.strike <= static_cast<int>(StrikeKind::swing);
  }

  bool read_verdict() {
    const FlightVerdict& verdict = flight.verdicts.emplace_back(take<FlightVerdict>());
    return admit(verdict.key) && verdict.cause <= Disagreement::unexplained && verdict.ghost_m >= 0;
  }

  Bytes record_;
  bool is_short_ = false;
};

}  // namespace

Result<Flight> read_flight(Bytes file) {
  const auto refusal = [](std::size_t at, const std::string& cause) {
    return Error{"near byte " + std::to_string(at) + ": " + cause};
  };
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (!text.starts_with(flight_signature)) return refusal(0, "it is not a flight recording");
  if (file.size() > max_flight_file_bytes) return Error{"it is over the limit of 512 MiB"};

  FlightReader reader;
  bool has_header = false;
  for (std::size_t at = flight_signature.size(); !reader.flight.is_whole && file.size() - at >= 4;) {
    const auto kind = detail::load<FlightRecord>(file.data(), at);
    const std::size_t size = detail::load<std::uint16_t>(file.data(), at + 2);
    if (file.size() - at - 4 < size) break;
    const bool is_in_place = std::exchange(has_header, true) != (kind == FlightRecord::header);
    const bool is_sound = is_in_place && reader.read(kind, file.subspan(at + 4, size));
    if (const std::uint32_t format = reader.flight.header.format; format > flight_format) {
      return refusal(at, "it is in format " + std::to_string(format) + ", and this Fairshot reads up to " +
                             std::to_string(flight_format) + "; use a newer one");
    }
    if (!is_sound) return refusal(at, "the flight recording is damaged");
    at += 4 + size;
  }
  if (!has_header) return refusal(file.size(), "it ends before its header does, so there is nothing to show");
  return std::move(reader.flight);
}

std::uint64_t state_layout(const Description& description) {
  std::uint64_t hash = 0;
  for (const EntityType& type : description.types) {
    hash = Random({hash, type.initial_state.size()}).next();
    for (const Field& each : type.fields) hash = Random({hash, each.offset}).next();
  }
  return hash;
}

}  // namespace fairshot
