#include "server/playback/clip_cutter.hpp"

#include <map>

#include "inputs/input_codec.hpp"

namespace fairshot::detail {
namespace {

template <typename T, typename Visit>
void for_each_logged(const SlidingArray<T>& log, Visit visit) {
  for (auto i = log.begin(); i < log.end(); ++i) visit(log[i]);
}

class ClipCutter {
 public:
  ClipCutter(const MatchContext& context, const ViewArchive& archive, const ClipOrder& order)
      : context_(context),
        snapshots_(archive.snapshots()),
        viewer_(*archive.find(order.viewer)),
        order_(order),
        clip_(context.memory),
        tracks_(context.memory),
        occupants_(context.memory),
        sightings_(context.memory) {}

  std::optional<Clip> cut() && {
    for_each_logged(viewer_.views, [&](const View& view) {
      if (view.tick < order_.first_tick - lead_in_ticks(context_.timing) || view.tick > order_.last_tick) return;
      clip_.views.push_back(view);
      longest_delay_ = std::max(longest_delay_, view.delay);
    });
    if (clip_.views.empty() || clip_.last_tick() < order_.first_tick) return std::nullopt;
    clip_.viewer = order_.viewer;
    clip_.first_tick = std::max(order_.first_tick, clip_.views.front().tick);
    if (order_.censor != nullptr) list_sightings(*order_.censor);
    add_records();
    add_predicted();
    add_shots();
    const auto has_state = [](const Clip::State& state) { return state.first_lane != Clip::State::none; };
    for (auto& [id, track] : tracks_) {
      if (order_.censor != nullptr) censor(track);
      if (!track.predicted.empty() || std::ranges::any_of(track.records, has_state))
        clip_.tracks.push_back(std::move(track));
    }
    return std::move(clip_);
  }

 private:
  using Sighting = ClientArchive::Sighting;

  void list_sightings(const ClientArchive& censor) {
    for (const auto& [id, open] : censor.open_sightings) sightings_.push_back(open);
    for_each_logged(censor.past_sightings, [&](const Sighting& each) { sightings_.push_back(each); });
    std::ranges::sort(sightings_, {}, &Sighting::id);
  }

  bool may_show(EntityId id, Tick tick) const {
    const auto covers = [&](const Sighting& each) { return each.after < tick && tick <= each.tick; };
    return order_.censor == nullptr ||
           std::ranges::any_of(std::ranges::equal_range(sightings_, id, {}, &Sighting::id), covers);
  }
  bool is_in_span(Tick tick) const { return tick >= clip_.first_tick && tick <= clip_.last_tick(); }

  Clip::Track& track_of(EntityId id, const TypeInfo& type) {
    return tracks_.try_emplace(id, id, type, context_.memory).first->second;
  }
  std::size_t keep(std::span<const Lane> lanes) {
    clip_.lanes.insert(clip_.lanes.end(), lanes.begin(), lanes.end());
    return clip_.lanes.size() - lanes.size();
  }

  /// Whether the clip's first view had the record, and drew a later time, so that it needs no earlier one.
  bool supersedes_earlier(const TypeInfo& type, Tick tick, SnapshotNumber number) const {
    const View& first = clip_.views.front();
    const int delay = context_.chooses_delay(type) ? 2 * type.max_delay : std::min(longest_delay_, type.max_delay);
    return tick * subticks <= first.tick * subticks - delay && first.applied.contains(number);
  }

  void add_record(Tick tick, EntityId id, TypeId type, std::span<const Lane> lanes) {
    const SnapshotNumber number = context_.timing.snapshot_at(tick);
    Clip::Track& track = track_of(id, context_.types[type]);
    // A slot can be used again before the client has heard of the removal.
    Clip::Track* former = std::exchange(occupants_[id.slot], &track);
    if (former != nullptr && former != &track) former->records.push_back({number});
    if (supersedes_earlier(*track.type, tick, number)) track.records.clear();
    track.records.push_back({number, lanes.empty() ? Clip::State::none : keep(lanes)});
  }

  void add_records() {
    for (const auto& [slot, each] : viewer_.standing) add_record(each.tick, each.id, each.type, each.lanes);
    auto view = clip_.views.begin();
    for_each_logged(viewer_.sent, [&](const ClientArchive::Sent& sent) {
      const SnapshotNumber number = context_.timing.snapshot_at(sent.tick);
      // No view can add a snapshot that is older than its mask.
      while (view + 1 != clip_.views.end() && view[1].applied.newest() < number + view_mask_bits) ++view;
      if (!view->applied.contains(number)) return;
      add_record(sent.tick, sent.id, sent.type,
                 sent.state >= 0 ? snapshots_.lanes(snapshots_.entries()[sent.state]) : std::span<const Lane>());
    });
  }

  /// Takes out the states that the receiver could not see. One at rest stands for later snapshots too, so it comes and
  /// goes with those.
  void censor(Clip::Track& track) const {
    const Vector<Clip::State> records = std::exchange(track.records, Vector<Clip::State>(context_.memory));
    const auto shown_at = [&](const Clip::State& record, SnapshotNumber number) {
      return may_show(track.id, context_.timing.tick_of(number)) ? record.first_lane : Clip::State::none;
    };
    const SnapshotNumber first_applied = clip_.views.front().applied.newest();
    auto view = clip_.views.begin();
    for (auto record = records.begin(); record != records.end(); ++record) {
      const bool stands = record->first_lane != Clip::State::none && is_at_rest(&clip_.lanes[record->first_lane]);
      const SnapshotNumber next = record + 1 != records.end() ? record[1].at : max_tick;
      const SnapshotNumber judged = stands ? std::clamp(first_applied, record->at, next - 1) : record->at;
      track.records.push_back({record->at, shown_at(*record, judged)});
      for (; view != clip_.views.end() && view->applied.newest() < next; ++view) {
        const Clip::State repeat{view->applied.newest(), shown_at(*record, view->applied.newest())};
        if (stands && repeat.at > judged && repeat.first_lane != track.records.back().first_lane)
          track.records.push_back(repeat);
      }
    }
  }

  void add_predicted() {
    for_each_logged(viewer_.predicted.entries(), [&](const StateLog::Entry& entry) {
      if (is_in_span(entry.tick) && may_show(entry.id, entry.tick))
        track_of(entry.id, *entry.type).predicted.push_back({entry.tick, keep(viewer_.predicted.lanes(entry))});
    });
  }

  // A hit gives away both ends of the round's path.
  void add_shots() {
    for_each_logged(viewer_.fired, [&](FiredRound round) {
      if (!may_show(round.target, round.key.tick)) round.target = {};
      if (is_in_span(round.key.tick) && may_show(round.key.entity, round.key.tick)) clip_.fired.push_back(round);
    });
    for_each_logged(viewer_.hits, [&](const Hit& hit) {
      if (is_in_span(hit.tick) && may_show(hit.round.entity, hit.round.tick) && may_show(hit.target, hit.tick))
        clip_.hits.push_back(hit);
    });
  }

  const MatchContext& context_;
  const StateLog& snapshots_;
  const ClientArchive& viewer_;
  const ClipOrder& order_;
  Clip clip_;
  std::pmr::map<EntityId, Clip::Track> tracks_;
  std::pmr::map<std::uint16_t, Clip::Track*> occupants_;
  Vector<Sighting> sightings_;  ///< The censor's, by entity.
  int longest_delay_ = 0;
};

}  // namespace

std::optional<Clip> cut_clip(const MatchContext& context, const ViewArchive& archive, const ClipOrder& order) {
  return ClipCutter(context, archive, order).cut();
}

}  // namespace fairshot::detail
