#include "play/recording/recent_past.hpp"

#include <utility>

#include "play/recording/container.hpp"

namespace fairshot::harness {
namespace {

/// A crowded match keeps only part of each screen, so that copying does not grow with the square of its players.
constexpr std::size_t watched_in_all = 512, fewest_watched = 4, most_watched = 16;
/// A very large match also keeps fewer frames a second, so that it fits in memory.
constexpr std::size_t clients_per_skipped_tick = 160;
constexpr double longest_frame_gap_s = 0.1;
constexpr std::size_t most_clip_tracers = 24;

/// Rounds share a key if a client played their tick twice, so a scored round's own record has the last word.
bool is_hit_of(const CapturedRound& round, const CapturedHit& struck) {
  if (!round.scored) return true;
  const RoundRecord& record = round.record;
  if (!struck.seen) return record.registered && record.registered->target == struck.hit.target;
  return record.seen && record.seen->tick == struck.hit.tick && record.seen->target == struck.hit.target &&
         record.seen->fraction == struck.hit.fraction;
}

}  // namespace

RecentPast::RecentPast(const RecordedMatch& match, TrueCast& true_cast)
    : match_(match),
      true_cast_(true_cast),
      most_watched_(
          std::clamp(watched_in_all / std::max<std::size_t>(match.groups.size(), 1), fewest_watched, most_watched)),
      stride_(std::max<Tick>(1, std::min(static_cast<Tick>(match.groups.size() / clients_per_skipped_tick),
                                         match.ticks_in(longest_frame_gap_s)))),
      screens_(match.groups.size() + 1) {}

const CapturedFrame& RecentPast::add_truth(Tick tick, std::span<const EntityView> entities) {
  const Tick oldest = oldest_tick(tick);
  const auto is_old = [&](const CapturedFrame& frame) { return frame.ticks < static_cast<double>(oldest); };
  const Tick oldest_hit = oldest - match_.ticks_in(latest_verdict_s);
  truth_.pop_while(is_old);
  truth_.pop_newest_while([&](const CapturedFrame& frame) { return static_cast<Tick>(frame.ticks) % stride_ != 0; });
  hits_.pop_while([&](const CapturedHit& struck) { return struck.hit.tick < oldest_hit; });
  for (Screen& screen : screens_) {
    screen.frames.pop_while(is_old);
    screen.fired.pop_while([&](const FiredRound& round) { return round.key.tick < oldest; });
  }
  CapturedFrame& frame = truth_.push();
  frame.start(no_player, static_cast<double>(tick));
  frame.bodies.reserve(entities.size());
  for (const EntityView& entity : entities) {
    frame.add(match_, entity);
    if (entity.id.slot >= owner_by_slot_.size()) owner_by_slot_.resize(entity.id.slot + 1, no_player);
    owner_by_slot_[entity.id.slot] = static_cast<std::int16_t>(match_.client_in(entity.owner));
  }
  return frame;
}

/// Its own entities, the one that it last hit, and those nearest its line of fire.
void RecentPast::choose_watched(Screen& screen, const Client& machine) {
  const std::span<const Drawn> frame = machine.frame();
  const ClientId seat = machine.id();
  const auto is_own_body = [&](const Drawn& entity) {
    return entity.owner == seat && match_.types[entity.type].roles.has_position();
  };
  const auto own = std::ranges::find_if(frame, is_own_body);
  const Pose from = own != frame.end() ? own->pose : Pose{};
  const FiredRound* shot = screen.fired.size() > 0 ? &screen.fired[screen.fired.size() - 1] : nullptr;
  const bool is_firing = shot != nullptr && shot->key.tick > machine.tick() - match_.ticks_in(1);
  const Vec3d aim = normalised(Vec3d(is_firing ? shot->velocity_mps : rotate(from.orientation, Vec3f{1, 0, 0})));
  const LinkedHit* struck = hit_numbered(screen.last_hit);
  const EntityId last_hit = struck != nullptr ? struck->hit.target : EntityId{};

  ranked_.clear();
  for (std::uint32_t place = 0; place < frame.size(); ++place) {
    const Drawn& entity = frame[place];
    if (!is_own_body(entity) && match_.description.types[entity.type].hull.empty()) continue;
    const Vec3d way = entity.pose.position - from.position;
    // Nothing straight ahead, and twice the distance straight behind. A little is added for distance itself.
    const double remoteness = 1.02 * length(way) - dot(way, aim);
    const double rank = entity.owner == seat ? -2 : entity.id == last_hit ? -1 : remoteness;
    if (!std::isnan(rank)) ranked_.emplace_back(rank, place);
  }
  const auto kept = ranked_.begin() + static_cast<std::ptrdiff_t>(std::min(most_watched_, ranked_.size()));
  std::nth_element(ranked_.begin(), kept, ranked_.end());
  screen.watched.clear();
  for (auto each = ranked_.begin(); each != kept; ++each)
    screen.watched.emplace_back(each->second, frame[each->second].id);
  screen.chosen_at = machine.tick();
}

void RecentPast::add_frame(int client, const Client& machine) {
  Screen& screen = screens_[client + 1];
  for (const FiredRound& round : machine.fired()) screen.fired.push() = round;
  const std::span<const Drawn> drawn = machine.frame();
  const Tick tick = machine.tick();
  if (drawn.empty() || (tick >= screen.drawn_tick && tick < screen.drawn_tick + stride_)) return;
  screen.drawn_tick = tick;

  const auto has_moved = [&](const auto& one) {
    return one.first >= drawn.size() || drawn[one.first].id != one.second;
  };
  if (tick >= screen.chosen_at + match_.ticks_in(0.25) || std::ranges::any_of(screen.watched, has_moved)) {
    choose_watched(screen, machine);
  }
  CapturedFrame& frame = screen.frames.push();
  frame.start(client, static_cast<double>(tick - 1) + machine.fraction());
  frame.bodies.reserve(screen.watched.size());
  for (const auto& [place, id] : screen.watched) {
    frame.add(match_, drawn[place]);
    true_cast_.want(drawn[place], tick);
  }
}

void RecentPast::abandon_from(int client, Tick tick) {
  Screen& screen = screens_[client + 1];
  screen.frames.pop_newest_while([&](const CapturedFrame& frame) { return frame.reaches(tick); });
  screen.fired.pop_newest_while([&](const FiredRound& round) { return round.key.tick >= tick; });
  screen.chosen_at = 0;
  screen.drawn_tick = -1;
}

void RecentPast::add_hit(const Hit& hit, TypeId type, const void* state, bool is_seen) {
  LinkedHit& struck = hits_.push();
  struck.previous = std::exchange(screens_[match_.client_in(hit.client) + 1].last_hit, ++hit_count_);
  struck.set(match_, hit, type, state, is_seen);
  struck.target_owner = hit.target.slot < owner_by_slot_.size() ? owner_by_slot_[hit.target.slot] : no_player;
}

RecentPast::Stretch RecentPast::stretch_of(const RoundRecord& round) const {
  const double second = match_.spec.settings.tick_hz;
  const double impact = round.seen ? round.seen->ticks() : round.registered->ticks();
  const double before_firing = static_cast<double>(round.author.tick) - 0.25 * second;
  return {std::clamp(before_firing, impact - 3 * second, impact - second), impact, impact + 0.5 * second};
}

void RecentPast::encode_round(const CapturedRound& round, EntryEncoder& encoder) const {
  const CapturedHit *seen = nullptr, *registered = nullptr;
  const bool may_have_hit = !round.scored || round.record.seen || round.record.registered;
  for (const LinkedHit* each = may_have_hit ? hit_numbered(screen_of(round.client).last_hit) : nullptr; each != nullptr;
       each = hit_numbered(each->previous)) {
    if (each->hit.round == round.record.key && is_hit_of(round, *each)) (each->seen ? seen : registered) = each;
  }
  encoder.round(round, seen, registered);
}

std::string RecentPast::cut_clip(const CapturedRound& round) const {
  const RoundRecord& record = round.record;
  const Stretch stretch = stretch_of(record);
  const EntityId victim = record.seen ? record.seen->target : record.registered->target;
  const std::array cast{record.key.entity, record.author.entity, victim,
                        record.registered ? record.registered->target : victim, record.true_target};
  EntryEncoder encoder(match_);
  encoder.header(record.first_strike().point);
  const auto encode_frames = [&](const Ring<CapturedFrame>& frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (frames[i].ticks >= stretch.from && frames[i].ticks <= stretch.to) encoder.frame(frames[i], cast);
    }
  };
  encode_frames(truth_);
  encode_frames(screen_of(round.client).frames);
  const int victim_client = victim.slot < owner_by_slot_.size() ? owner_by_slot_[victim.slot] : no_player;
  if (victim_client != round.client) encode_frames(screen_of(victim_client).frames);
  encode_round(round, encoder);

  std::vector<const FiredRound*> others;
  const Ring<FiredRound>& fired = screen_of(round.client).fired;
  for (std::size_t i = 0; i < fired.size(); ++i) {
    const auto tick = static_cast<double>(fired[i].key.tick);
    if (tick >= stretch.from && tick <= stretch.to && fired[i].key != record.key) others.push_back(&fired[i]);
  }
  for (std::size_t i = 0; i < others.size(); i += 1 + (others.size() - 1) / most_clip_tracers) {
    CapturedRound other{.client = round.client};
    other.record.key = others[i]->key;
    other.record.kind = others[i]->kind;
    other.record.client_shot = *others[i];
    encode_round(other, encoder);
  }
  encoder.end();
  encoder.bytes.shrink_to_fit();
  return std::move(encoder.bytes);
}

}  // namespace fairshot::harness
