// Bytes on the wire, read back from the snapshots of real dogfights, beside two other ways to send the same states.
#include <benchmark/benchmark.h>
#include <capnp/any.h>
#include <capnp/message.h>
#include <capnp/serialize-packed.h>

#include <deque>

#include "bench/table/rows.hpp"
#include "client/replicas.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "fairshot/server.hpp"
#include "play/match/match_spec.hpp"
#include "play/match/observer.hpp"

namespace fairshot {
namespace {

using detail::Lane;
/// An aircraft has no text or list, and a match holds very many updates.
using SentLanes = std::array<detail::Lane, detail::header_lanes + detail::max_state_lanes>;

struct AircraftUpdate {
  SentLanes state{}, baseline{};
};

/// Decodes what the first few clients are sent, after the warm-up.
class SnapshotTap final : public harness::MatchObserver {
 public:
  explicit SnapshotTap(double from_s) : from_s_(from_s) {}

  void server_updated(const Playable& /*game*/, Server& server, double now_s) override {
    for (const OutgoingPacket& packet : server.outgoing()) {
      constexpr std::size_t tapped_clients = 8;
      if (packet.client >= tapped_clients) continue;
      while (replicas_.size() <= packet.client) replicas_.emplace_back(context), models_.emplace_back(context);
      const auto decoded = reader_.downstream(packet.bytes);
      if (const auto* snapshot = std::get_if<detail::SnapshotPacket>(&decoded))
        read(*snapshot, replicas_[packet.client], models_[packet.client], now_s >= from_s_);
    }
  }

  DefaultOptions options;
  const sim::PlayableDogfight game{{}, options};
  const detail::MatchContext context{game, {}, 1, std::pmr::new_delete_resource()};
  std::vector<AircraftUpdate> updates;
  std::size_t entity_bytes =
      0;  ///< With every record's head, the models, and any corrections of the client's own aircraft.
  bool all_decoded = true;

 private:
  void read(const detail::SnapshotPacket& snapshot, detail::Replicas& replicas, detail::ModelReceiver& models,
            bool counted) {
    detail::Vector<FiringEvent> firings;
    all_decoded &= replicas.add_snapshot(snapshot.number, snapshot.entities, firings);
    detail::BitReader in(snapshot.entities);
    models.read_head(in);
    if (!counted) return;
    entity_bytes += snapshot.entities.size();
    // The records start with the age of the newest snapshot that the client had acknowledged.
    const std::uint32_t youngest_age = in.golomb(3);
    for (const detail::Replica* replica : replicas.active()) {
      const Lane* state = replica->snapshots.find(snapshot.number);
      if (state == nullptr || !replica->records.all.contains(snapshot.number)) continue;
      AircraftUpdate& update = updates.emplace_back();
      const std::size_t count = replica->type->codec.lane_count();
      std::copy_n(state, count, update.state.begin());
      if (const Lane* baseline =
              replica->snapshots.find(replica->records.all.last_up_to(snapshot.number - youngest_age)))
        std::copy_n(baseline, count, update.baseline.begin());
    }
  }

  double from_s_;
  detail::PacketReader reader_;
  std::deque<detail::Replicas> replicas_;
  std::deque<detail::ModelReceiver> models_;
};

/// An entity number, a bit for each number that says whether it changed, and each that did in full. It is given every
/// advantage: a number is only as wide as this very match needed, those that never changed share one bit, and a
/// quaternion goes as its smallest three.
double changed_field_bytes(const SnapshotTap& tap, unsigned aircraft) {
  const detail::TypeInfo& type = tap.context.types[0];
  const auto groups = type.quantiser.groups();
  const std::size_t orientation =
      detail::header_lanes + std::ranges::find(groups, Role::orientation, &detail::LaneGroup::role)->first;
  const auto is_left_out = [&](const SentLanes& state, std::size_t lane) {
    const auto parts = std::span(state).subspan(orientation, 4);
    return &state[lane] == &*std::ranges::max_element(parts, {}, [](Lane part) { return std::abs(part); });
  };
  double bits = std::bit_width(aircraft - 1) + 1 + 2;
  for (std::size_t lane = 0; lane < type.codec.lane_count(); ++lane) {
    Lane least = INT32_MAX, most = INT32_MIN;
    double changes = 0, flags = 0;
    for (const AircraftUpdate& update : tap.updates) {
      if (is_left_out(update.state, lane)) continue;
      least = std::min(least, update.state[lane]);
      most = std::max(most, update.state[lane]);
      changes += update.state[lane] != update.baseline[lane] ? 1 : 0;
      ++flags;
    }
    if (changes == 0) continue;
    bits += (flags + changes * std::bit_width(static_cast<unsigned>(most - least))) /
            static_cast<double>(tap.updates.size());
  }
  return bits / 8;
}

/// A packed list of structs, each with an id and the motion as Float32. It is spared the controls.
double plain_capnp_bytes(const SnapshotTap& tap) {
  capnp::MallocMessageBuilder message;
  constexpr unsigned struct_words = 7;
  auto list = message.initRoot<capnp::AnyPointer>().initAsListOfAnyStruct(struct_words, 0,
                                                                          static_cast<unsigned>(tap.updates.size()));
  for (unsigned i = 0; i < list.size(); ++i) {
    const SentLanes& lanes = tap.updates[i].state;
    sim::Aircraft aircraft;
    tap.context.types[0].quantiser.dequantise(&lanes[detail::header_lanes], &aircraft);
    const struct {
      Lane id;
      Vec3f position, velocity_mps, rate_radps;
      Quat orientation;
    } plain{lanes[detail::controller_lane], Vec3f(aircraft.position), aircraft.velocity_mps, aircraft.rate_radps,
            aircraft.orientation};
    static_assert(sizeof plain == struct_words * sizeof(capnp::word));
    std::memcpy(list[i].getDataSection().begin(), &plain, sizeof plain);
  }
  kj::VectorOutputStream packed;
  capnp::writePackedMessage(packed, message);
  return static_cast<double>(packed.getArray().size()) / list.size();
}

void bandwidth(benchmark::State& state) {
  const auto aircraft = static_cast<int>(state.range(0));
  const harness::PathSpec path{.delay_ms = 50, .jitter_ms = 10};
  const harness::MatchSpec spec{
      .game = {"dogfight", [](const MatchSetup& setup,
                              Options& world) { return std::make_unique<sim::PlayableDogfight>(setup, world); }},
      .lethal = false,
      .duration_s = aircraft > 8 ? 30.0 : 120.0,
      .groups = {{.name = "aces", .count = aircraft, .link = {path, path}}}};
  for ([[maybe_unused]] auto pass : state) {
    SnapshotTap tap(spec.warmup_s);
    const harness::Tally tally = harness::play_match(spec, 1, {.observers = {&tap}})->total();
    if (!tap.all_decoded || tap.updates.empty()) return state.SkipWithError("a snapshot could not be decoded");
    state.counters["update_bytes"] = static_cast<double>(tap.entity_bytes) / static_cast<double>(tap.updates.size());
    state.counters["changed_field_bytes"] = changed_field_bytes(tap, aircraft);
    state.counters["capnp_bytes"] = plain_capnp_bytes(tap);
    for (const char* metric : {"down_kbps", "up_kbps", "score"})
      state.counters[metric] = harness::find_metric(metric)->value(tally).value_or(0);
  }
}
BENCHMARK(bandwidth)->Arg(8)->Arg(64)->Iterations(1)->Unit(benchmark::kMillisecond);

bench::Row update_row(const std::string& aircraft) {
  const std::string name = "bandwidth/" + aircraft;
  return {"Update of a manoeuvring aircraft, " + aircraft + " aces, 100 ms",
          "bytes",
          {name, "update_bytes"},
          {{"plain Cap'n Proto", {name, "capnp_bytes"}}},
          bench::at_most(9)};
}

const bench::Rows bandwidth_rows(
    bench::Topic::bandwidth,
    {update_row("8"),
     update_row("64"),
     {"The same, 64 aces",
      "bytes",
      {"bandwidth/64", "update_bytes"},
      {{"changed-field delta", {"bandwidth/64", "changed_field_bytes"}}},
      bench::ratio_at_most(0.5)},
     {"Down to each of 64 aces, 100 ms", "kbit/s", {"bandwidth/64", "down_kbps"}, {}, bench::at_most(128)},
     {"Up from each", "kbit/s", {"bandwidth/64", "up_kbps"}, {}, bench::at_most(45)},
     {"Their `score`", "", {"bandwidth/64", "score"}, {}, bench::at_least(99)}});

}  // namespace
}  // namespace fairshot
