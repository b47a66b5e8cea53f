#include "play/recording/entries.hpp"

#include <capnp/message.h>
#include <capnp/serialize.h>

#include <algorithm>

#include "generated/recording.capnp.h"
#include "play/recording/tracer.hpp"

namespace fairshot::harness {
namespace {

template <typename Values>
auto as_list(const Values& values) {
  return kj::arrayPtr(values.data(), values.size());
}

template <typename Number>
std::array<Number, 3> numbers_of(Vec3<Number> point) {
  return {point.x, point.y, point.z};
}

template <typename Number = double>
std::array<Number, 7> numbers_of(const Pose& pose) {
  const Vec3<Number> at(pose.position);
  const Quat& turn = pose.orientation;
  return {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w};
}

std::array<float, 11> placing_of(const Part& part) {
  const Vec3f &at = part.centre, &size = part.size_m;
  const Quat& turn = part.orientation;
  return {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, size.x, size.y, size.z, part.enabled ? 1.0F : 0.0F};
}

void store_texts(capnp::List<capnp::Text>::Builder list, const auto& texts) {
  for (unsigned i = 0; i < list.size(); ++i) list.set(i, std::string(texts[i]).c_str());
}

void store_part(stored::Part::Builder out, const Part& part, const std::string& name) {
  out.setName(name.c_str());
  out.setShape(static_cast<stored::Part::Shape>(part.shape));
  out.setPlacing(as_list(placing_of(part)));
}

void store_type(stored::EntityType::Builder out, const EntityType& type, const Scenery::Look& look) {
  out.setName(type.name.c_str());
  auto hull = out.initHull(type.hull.size());
  for (unsigned i = 0; i < hull.size(); ++i) {
    store_part(hull[i], type.hull[i],
               i < look.part_names.size() ? look.part_names[i] : "part " + std::to_string(type.hull[i].id));
  }
  auto innards = out.initInnards(look.innards.size());
  for (unsigned i = 0; i < innards.size(); ++i) {
    store_part(innards[i], look.innards[i].shape, look.innards[i].name);
    innards[i].setCarrier(look.innards[i].carrier);
  }
  out.setMarkerRadius(look.marker_radius_m);
  out.setEye(as_list(numbers_of(look.eye_m)));
  if (look.canopy) out.setCanopy(*look.canopy);
}

/// In the scenery's own order.
std::vector<const Scenery::Block*> blocks_about(const Scenery& scenery, std::optional<Vec3d> focus) {
  constexpr std::size_t most_clip_blocks = 1000;
  std::vector<std::pair<double, const Scenery::Block*>> ranked;
  for (const Scenery::Block& block : scenery.blocks) {
    const double gap_m = focus ? length(block.pose.position - *focus) - length(block.half_size_m) : 0;
    ranked.emplace_back(std::isnan(gap_m) ? HUGE_VAL : gap_m, &block);
  }
  if (focus && ranked.size() > most_clip_blocks) {
    std::ranges::nth_element(ranked, ranked.begin() + most_clip_blocks);
    ranked.resize(most_clip_blocks);
  }
  std::vector<const Scenery::Block*> blocks(ranked.size());
  std::ranges::transform(ranked, blocks.begin(), [](const auto& each) { return each.second; });
  std::ranges::sort(blocks);
  return blocks;
}

void store_scenery(stored::Header::Builder out, const Scenery& scenery, std::optional<Vec3d> focus) {
  if (scenery.ground) {
    auto ground = out.initGround();
    ground.setCell(scenery.ground->cell_m);
    ground.setColumns(scenery.ground->columns);
    ground.setHeights(as_list(scenery.ground->heights_m));
  }
  const std::vector<const Scenery::Block*> kept = blocks_about(scenery, focus);
  auto blocks = out.initBlocks(kept.size());
  for (unsigned i = 0; i < blocks.size(); ++i) {
    blocks[i].setPose(as_list(numbers_of(kept[i]->pose)));
    blocks[i].setHalfSize(as_list(numbers_of(kept[i]->half_size_m)));
  }
  if (scenery.field_half_size_m) out.setFieldHalfSize(as_list(numbers_of(*scenery.field_half_size_m)));
  store_texts(out.initOutcomes(scenery.outcome_names.size()), scenery.outcome_names);
}

void store_body(stored::Body::Builder out, const RecordedMatch& match, const CapturedBody& body, const void* state,
                double ticks) {
  out.setId(body.id.value());
  out.setType(body.type);
  out.setTeleports(body.teleports);
  out.setOwner(body.owner);
  out.setAlive(body.alive);
  out.setPose(as_list(numbers_of(body.pose)));
  if (const auto& eye = match.scenery.looks[body.type].eye) out.setEye(as_list(numbers_of<float>(eye(state))));

  const EntityType& type = match.description.types[body.type];
  if (type.articulated_radius_m <= 0) return;
  std::vector<Part> parts = type.hull;
  const Moment moment{static_cast<Tick>(std::ceil(ticks)), 1.0F / static_cast<float>(match.spec.settings.tick_hz),
                      Reason::judge};
  match.game->pose_hull(body.type, moment, state, parts);
  std::vector<float> moved;
  for (std::size_t place = 0; place < parts.size(); ++place) {
    const auto placing = placing_of(parts[place]);
    if (placing == placing_of(type.hull[place])) continue;
    moved.push_back(static_cast<float>(place));
    moved.insert(moved.end(), placing.begin(), placing.end());
  }
  out.setMoved(as_list(moved));
}

void store_path(stored::Path::Builder out, const HitPath& path) {
  const auto append = [](std::vector<float>& numbers, Vec3f point) {
    numbers.insert(numbers.end(), {point.x, point.y, point.z});
  };
  std::array<std::vector<float>, 3> lines;
  std::vector<float> plates;
  for (const HitPath::Line& line : path.lines) {
    for (const Vec3f end : {line.from, line.to}) append(lines.at(static_cast<std::size_t>(line.of)), end);
  }
  for (const Vec3f plate : path.plates) append(plates, plate);
  out.setRound(as_list(lines[0]));
  out.setSpall(as_list(lines[1]));
  out.setFragments(as_list(lines[2]));
  out.setPlates(as_list(plates));
  if (const auto& burst = path.burst) out.setBurst({burst->point.x, burst->point.y, burst->point.z, burst->radius_m});
  out.setHarmed(as_list(path.harmed));
  out.setHarmedParts(as_list(path.harmed_parts));
  store_texts(out.initNotes(path.notes.size()), path.notes);
}

void store_strike(stored::Strike::Builder out, const RecordedMatch& match, const CapturedHit& struck,
                  const Strike* measured, bool with_path) {
  const Hit& hit = struck.hit;
  const std::vector<Part>& hull = match.description.types[struck.type].hull;
  out.setTime(struck.ticks());
  out.setPoint(as_list(numbers_of(hit.point)));
  out.setPointInPart(as_list(numbers_of(hit.point_in_part)));
  store_body(out.initTarget(), match,
             {.id = hit.target, .type = struck.type, .owner = struck.target_owner, .pose = hit.target_pose},
             struck.state.data(), struck.ticks());
  out.setPart(static_cast<std::uint16_t>(std::ranges::find(hull, hit.part_id, &Part::id) - hull.begin()));
  out.setOutcome(measured != nullptr ? measured->outcome : hit.outcome);
  if (measured != nullptr) {
    out.setCovered(measured->covered);
    out.setDefended(measured->defended == true);
    if (measured->from) out.setFrom(as_list(numbers_of(*measured->from)));
    out.setGhost(measured->ghost_m.value_or(-1));
  }
  if (!with_path) return;
  HitPath path;
  match.game->trace_hit(hit, struck.type, struck.state.data(), path);
  if (!path.lines.empty() || !path.notes.empty()) store_path(out.initPath(), path);
}

double firing_ticks(const Key& key, const Shot& shot) { return static_cast<double>(key.tick - 1) + shot.fraction; }

void store_area(stored::Flight::Builder flight, const RoundKind& kind, const CapturedRound& round, const Shot& shot) {
  const bool is_swing = kind.swing_half_angle_rad > 0;
  const bool is_at_origin = is_swing || kind.lifetime_s == 0;
  if (!is_at_origin && (kind.blast_radius_m == 0 || round.seen_path.empty())) return;
  auto out = flight.initArea();
  out.setTime(kind.is_instant() ? flight.getTime() : round.seen_path.back().ticks);
  out.setCentre(as_list(numbers_of(is_at_origin ? shot.origin : round.seen_path.back().point)));
  out.setRadius(is_swing ? kind.instant_range_m : kind.blast_radius_m);
  if (!is_swing) return;
  out.setAxis(as_list(numbers_of(normalised(shot.velocity_mps))));
  out.setHalfAngle(kind.swing_half_angle_rad);
}

void store_flight(stored::Flight::Builder out, const RecordedMatch& match, const CapturedRound& round, const Shot& shot,
                  const CapturedHit* end) {
  const Key& key = round.record.key;
  const Tick stride = std::max<Tick>(1, match.ticks_in(round.cause ? 0.1 : 0.5));
  out.setTime(firing_ticks(key, shot));
  out.setOrigin(as_list(numbers_of(shot.origin)));
  const Hit* hit = end != nullptr ? &end->hit : nullptr;
  out.setKnots(as_list(round.seen_path.empty() ? tracer_knots(match, key, shot, hit, stride)
                                               : tracer_knots(round.seen_path, hit)));
  store_area(out, match.description.rounds[shot.kind], round, shot);
}

class StringOutput final : public kj::OutputStream {
 public:
  explicit StringOutput(std::string& bytes) : bytes_(bytes) {}
  using kj::OutputStream::write;
  void write(const void* buffer, std::size_t size) override { bytes_.append(static_cast<const char*>(buffer), size); }

 private:
  std::string& bytes_;
};

}  // namespace

template <typename Fill>
void EntryEncoder::append(Fill fill) {
  // The builder wants the segment zeroed, and leaves it so.
  capnp::MallocMessageBuilder message(kj::arrayPtr(reinterpret_cast<capnp::word*>(segment_.data()), segment_.size()));
  fill(message.initRoot<stored::Entry>());
  StringOutput output(bytes);
  capnp::writeMessage(output, message);
}

void EntryEncoder::header(std::optional<Vec3d> focus) {
  append([&](stored::Entry::Builder entry) {
    const Description& description = match_.description;
    auto out = entry.initHeader();
    out.setSignature(stored::SIGNATURE);
    out.setFormat(stored::FORMAT);
    out.setCaseId(match_.case_id.c_str());
    out.setGame(match_.spec.game.name.c_str());
    out.setPolicy(std::string(policy_names[static_cast<std::size_t>(match_.spec.settings.policy)]).c_str());
    out.setSeed(match_.seed);
    out.setFromServer(match_.is_from_server);
    out.setTickHz(match_.spec.settings.tick_hz);
    out.setFairDistance(match_.spec.fair_distance_m.value_or(match_.game->fair_distance_m()));
    store_texts(out.initClients(match_.groups.size()), match_.groups);
    auto types = out.initTypes(description.types.size());
    for (unsigned i = 0; i < types.size(); ++i) store_type(types[i], description.types[i], match_.scenery.looks[i]);
    auto weapons = out.initWeapons(description.rounds.size());
    for (unsigned i = 0; i < weapons.size(); ++i) weapons.set(i, description.rounds[i].name.c_str());
    store_scenery(out, match_.scenery, focus);
  });
}

void EntryEncoder::frame(const CapturedFrame& frame, std::span<const EntityId> only) {
  const auto is_wanted = [&](const CapturedBody& body) {
    return only.empty() || std::ranges::find(only, body.id) != only.end();
  };
  append([&](stored::Entry::Builder entry) {
    auto out = entry.initFrame();
    out.setClient(static_cast<std::int16_t>(frame.client));
    out.setTime(frame.ticks);
    auto bodies = out.initBodies(std::ranges::count_if(frame.bodies, is_wanted));
    unsigned count = 0;
    for (const CapturedBody& body : frame.bodies) {
      if (!is_wanted(body)) continue;
      auto stored_body = bodies[count++];
      store_body(stored_body, match_, body, frame.states.data() + body.state_at, frame.ticks);
      if (frame.client == no_player) continue;
      stored_body.setTeleported(body.teleported);
      stored_body.setPrevious(as_list(numbers_of(body.previous_pose)));
    }
  });
}

void EntryEncoder::round(const CapturedRound& round, const CapturedHit* seen, const CapturedHit* registered) {
  append([&](stored::Entry::Builder entry) {
    const RoundRecord& record = round.record;
    auto out = entry.initRound();
    out.setClient(static_cast<std::int16_t>(round.client));
    const EntityId shooter = record.author.entity ? record.author.entity : record.key.entity;
    out.setShooter(shooter.value());
    if (shooter != record.key.entity) out.setFiredBy(record.key.entity.value());
    out.setNumber(record.number());
    out.setWeapon(record.kind);
    out.setTime(firing_ticks(record.key, record.client_shot.value_or(record.server_shot.value_or(Shot{}))));
    out.setScored(round.scored);
    if (round.cause) out.setCause(std::string(cause_texts[static_cast<std::size_t>(*round.cause)].name).c_str());
    out.setClientFired(record.client_shot.has_value());
    out.setServerFired(record.server_shot.has_value());
    if (record.client_shot) store_flight(out.initFlight(), match_, round, *record.client_shot, seen);
    if (record.server_shot && (round.cause || !record.client_shot) && round.seen_path.empty()) {
      store_flight(out.initServerFlight(), match_, round, *record.server_shot, registered);
    }
    if (seen != nullptr) {
      store_strike(out.initSeen(), match_, *seen, record.seen ? &*record.seen : nullptr,
                   round.scored && registered == nullptr);
    }
    if (registered != nullptr) {
      auto strike = out.initRegistered();
      store_strike(strike, match_, *registered, record.registered ? &*record.registered : nullptr, round.scored);
      if (record.registered) strike.setOffView(record.registered->off_view_m.value_or(-1));
    }
    out.setTrueTarget(record.true_target.value());
    out.setGap(round.gap_m(match_));
    out.setDrift(round.drift_m(match_).value_or(-1));
    out.setMuzzleGap(round.muzzle_gap_m().value_or(-1));
    out.setConfirmMs(round.confirm_ms.value_or(-1));
    out.setOverkill(round.overkill);
    out.setFeltCovered(round.felt_covered);
    out.setUnreported(round.unreported);
  });
}

void EntryEncoder::reading(const Reading& reading) {
  append([&](stored::Entry::Builder entry) {
    auto out = entry.initReading();
    out.setTime(static_cast<double>(reading.tick));
    out.setId(reading.id.value());
    out.setTitle(reading.title.c_str());
    auto lines = out.initLines(reading.lines.size());
    for (unsigned i = 0; i < lines.size(); ++i) lines.set(i, reading.lines[i].c_str());
  });
}

void EntryEncoder::end() {
  append([](stored::Entry::Builder entry) { entry.setEnd(); });
}

}  // namespace fairshot::harness
