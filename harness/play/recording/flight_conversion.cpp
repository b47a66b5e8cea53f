#include "play/recording/flight_conversion.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "messages/errors.hpp"
#include "play/recording/container.hpp"
#include "play/recording/entries.hpp"
#include "play/recording/flight_rounds.hpp"

namespace fairshot::harness {
namespace {

/// In poses looked up and steps flown. A recording of a thousand players takes a tenth of it.
constexpr std::uint64_t max_conversion_work = 1'000'000'000;
constexpr std::uint64_t max_converted_bytes = std::uint64_t{2} << 30;
constexpr std::size_t packed_entry_bytes = 4 << 20;

class FlightConverter {
 public:
  FlightConverter(const Flight& flight, const std::string& source, const FlightGame& game)
      : flight_(flight),
        source_(source),
        game_(game),
        tracks_(flight),
        match_(game.spec(), std::string(flight.match.empty() ? flight.game : flight.match), game.seed()),
        encoder_(match_) {
    match_.is_from_server = true;
    match_.client_by_seat.resize(flight.players.size());
    std::iota(match_.client_by_seat.begin(), match_.client_by_seat.end(), 0);
    for (const auto& [entity, track] : tracks_.casts().at(no_client)) {
      for (const FlightTrack::Sample& each : track.samples) owned_[each.body.owner].insert(&track);
    }
  }

  std::string convert() && {
    // A hit's part is found by a search of its hull, and nothing limits the hulls of a stand-in.
    std::size_t most_parts = 0;
    for (const Flight::Type& type : flight_.types) most_parts = std::max(most_parts, type.hull.size());
    count_work(most_parts * (flight_.strikes.size() + flight_.verdicts.size()));
    const std::set<std::pair<double, ClientId>> times = frame_times();
    encoder_.header();
    // Rounds come first, because a page that is full takes no more frames but still needs its hits.
    for_each_flight_round(flight_, tracks_, game_, match_,
                          [&](const CapturedRound& round, const CapturedHit* seen, const CapturedHit* registered) {
                            encoder_.round(round, seen, registered);
                            count_work(round.seen_path.empty() ? match_.longest_flight : 1);
                          });
    for (const auto& [ticks, viewer] : times) add_frame(ticks, viewer);
    encoder_.end();
    pack();
    return std::move(recording_);
  }

 private:
  void pack() {
    converted_bytes_ += encoder_.bytes.size();
    recording_ += packer_.pack(encoder_.bytes);
    encoder_.bytes.clear();
  }

  void count_work(std::uint64_t amount) {
    if (encoder_.bytes.size() > packed_entry_bytes) pack();
    work_ += amount;
    if (work_ > max_conversion_work || converted_bytes_ > max_converted_bytes)
      throw InputError(source_ + ": it would make a replay of over 2 GiB, or of over a thousand million poses");
  }

  /// A client has a frame at each of the truth's, and about one a tick where more is known of its view.
  std::set<std::pair<double, ClientId>> frame_times() {
    std::set<std::pair<double, ClientId>> times;
    const auto first = static_cast<double>(flight_.header.first_tick),
               last = static_cast<double>(flight_.header.last_tick);
    std::set<double> true_times;
    for (const Flight::Body& each : flight_.bodies) {
      const auto ticks = static_cast<double>(each.tick);
      if (each.viewer == no_client && ticks >= first && ticks <= last) true_times.insert(ticks);
    }
    count_work(100 * true_times.size() * tracks_.casts().size());
    for (const auto& [viewer, cast] : tracks_.casts()) {
      for (const double ticks : true_times) times.emplace(ticks, viewer);
      if (viewer == no_client || true_times.empty()) continue;
      for (const auto& [entity, track] : cast) {
        for (const FlightTrack::Sample& each : track.samples) {
          if (each.ticks > *true_times.begin() && each.ticks < *true_times.rbegin())
            times.emplace(std::round(each.ticks), viewer);
        }
      }
    }
    return times;
  }

  void add_frame(double ticks, ClientId viewer) {
    CapturedFrame frame;
    frame.start(match_.client_in(viewer), ticks);
    std::map<EntityId, FlightBody> drawn;
    std::map<EntityId, FlightBody>& before = drawn_before_[viewer];
    const auto add = [&](const FlightTrack& track, bool must_be_own) {
      count_work(1);
      const std::optional<FlightTrack::Sample> sample = track.at(ticks);
      if (!sample || (must_be_own && sample->body.owner != viewer)) return;
      const FlightBody& body = sample->body;
      const EntityType& type = match_.description.types[body.type];
      if (!match_.types[body.type].roles.has_position() || !drawn.emplace(body.id, body).second) return;
      const auto previous = before.find(body.id);
      const bool is_new = previous == before.end() || previous->second.teleports != body.teleports;
      const std::vector<std::uint64_t> state = game_.state_of(type, sample->state, body.pose);
      frame.add(match_, Drawn{{body.id, body.type, body.owner, body.teleports, state.data()},
                              body.pose,
                              is_new ? body.pose : previous->second.pose,
                              is_new});
      frame.bodies.back().alive = body.alive != 0;
    };
    // A client predicts its own entities, which the server takes to be the truth.
    if (viewer != no_client) {
      for (const FlightTrack* track : owned_[viewer]) add(*track, true);
    }
    for (const auto& [entity, track] : tracks_.casts().at(viewer)) add(track, false);
    before = std::move(drawn);
    encoder_.frame(frame);
  }

  const Flight& flight_;
  const std::string& source_;
  const FlightGame& game_;
  FlightTracks tracks_;
  RecordedMatch match_;
  EntryEncoder encoder_;
  EntryPacker packer_;
  std::map<ClientId, std::set<const FlightTrack*>> owned_;  ///< The true tracks that each client ever controlled.
  std::map<ClientId, std::map<EntityId, FlightBody>> drawn_before_;
  std::string recording_;
  std::uint64_t work_ = 0, converted_bytes_ = 0;
};

}  // namespace

ConvertedFlight convert_flight(std::string_view file, const std::string& source, std::span<const GameMaker> games) {
  const Result<Flight> flight = read_flight(std::as_bytes(std::span(file)));
  if (!flight) throw InputError(fmt::format("{}: {}", source, flight.error()));
  const FlightGame game(*flight, games);
  ConvertedFlight converted{FlightConverter(*flight, source, game).convert()};
  const FlightHeader& header = flight->header;
  if (header.refused_client >= 0) {
    converted.refused_ticks = static_cast<double>(header.refused_tick) - 0.5;
    converted.notices.push_back(fmt::format("It was saved for client {}'s refused hit at {:.2f} s.",
                                            header.refused_client, converted.refused_ticks / header.tick_hz));
  }
  converted.notices.emplace_back(
      "A client's view is as the server rebuilt it, and has each target only around its hits.");
  if (!game.why_not_real().empty()) {
    converted.notices.push_back(
        fmt::format("There is no scenery, hitboxes are at rest and misses fly straight: {}.", game.why_not_real()));
  }
  if (!flight->is_whole) converted.notices.emplace_back("The file was cut short, so its last seconds are missing.");
  return converted;
}

}  // namespace fairshot::harness
