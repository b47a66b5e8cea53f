#include "fairshot/playback.hpp"

#include <deque>

#include "match/interactions.hpp"
#include "playback/clip.hpp"
#include "views/parent_change.hpp"
#include "views/spacing.hpp"

namespace fairshot {
namespace detail {
namespace {

/// Draws one entity tick after tick, as the clip's viewer did.
class TrackPlayer {
 public:
  TrackPlayer(const MatchContext& context, const Clip& clip, const Clip::Track& track)
      : context_(context),
        lanes_(clip.lanes),
        type_(*track.type),
        records_(track.records),
        predicted_(track.predicted),
        snapshots_(context, context.memory, context.memory),
        corrections_(context.timing, type_, context.memory) {
    snapshots_.reset(track.id, type_, SnapshotHistory::capacity_to_draw(type_));
  }

  EntityId id() const { return snapshots_.id(); }
  bool is_predicted(Tick tick) const { return predicted_at(tick) != nullptr; }

  /// The tick may be the next, or one of the last few. Writes `state` only if the entity is drawn, and fills in
  /// `sample` only if that is from snapshots.
  std::optional<EntityView> draw(const ViewLog& views, Tick tick, void* state, ViewSample& sample) {
    if (const Clip::State* predicted = predicted_at(tick)) {
      const Lane* lanes = &lanes_[predicted->first_lane];
      type_.quantiser.dequantise(lanes + header_lanes, type_.reset(state));
      return EntityView{id(), type_.id, static_cast<ClientId>(lanes[controller_lane]),
                        static_cast<std::uint8_t>(lanes[teleports_lane]), state};
    }
    if (views[tick].tick != tick) return std::nullopt;
    receive_through(views[tick].applied.newest());
    sample = sample_view(context_, snapshots_, received_, views, tick, state, &corrections_);
    if (sample.status != ViewSample::Status::drawn) return std::nullopt;
    return EntityView{id(), type_.id, sample.controller, sample.teleports, state};
  }

 private:
  const Clip::State* predicted_at(Tick tick) const {
    const auto found = std::ranges::lower_bound(predicted_, tick, {}, &Clip::State::at);
    return found != predicted_.end() && found->at == tick ? &*found : nullptr;
  }

  void receive_through(SnapshotNumber number) {
    for (; !records_.empty() && records_.front().at <= number; records_ = records_.subspan(1)) {
      const auto [at, first_lane] = records_.front();
      received_.add(at, first_lane != Clip::State::none ? RecordKind::full : RecordKind::gone);
      if (first_lane != Clip::State::none) snapshots_.add(at, &lanes_[first_lane]);
    }
  }

  const MatchContext& context_;
  std::span<const Lane> lanes_;
  const TypeInfo& type_;
  std::span<const Clip::State> records_;  ///< Those still to come.
  std::span<const Clip::State> predicted_;
  RecordLog received_;
  SnapshotHistory snapshots_;
  CorrectionCache corrections_;
};

/// Draws all of a clip's entities, tick after tick. They are not placed on their parents.
class ClipPlayer final : private ViewSource {
 public:
  ClipPlayer(const MatchContext& context, const Clip& clip)
      : context_(context),
        views_(context.memory, std::bit_ceil(clip.views.size() + context.timing.fade + 1)),
        tracks_(context.memory),
        spaced_(context.memory),
        spaced_states_(context.memory) {
    for (const View& view : clip.views) views_[view.tick] = view;
    for (const Clip::Track& track : clip.tracks) tracks_.emplace_back(context, clip, track);
  }
  virtual ~ClipPlayer() = default;

  /// `state_of(track)` gives the memory for a state.
  void draw(Tick tick, const auto& state_of, Vector<EntityView>& entities) {
    spaced_.clear(), spaced_states_.clear();
    for (std::size_t track = 0; track < tracks_.size(); ++track) {
      void* state = state_of(track);
      ViewSample sampled;
      const std::optional<EntityView> drawn = tracks_[track].draw(views_, tick, state, sampled);
      if (!drawn) continue;
      entities.push_back(*drawn);
      fade_parent_change(context_, *this, drawn->id, sampled, tick, state);
      const TypeInfo& type = context_.types[drawn->type];
      if (!keeps_spacing(context_, type) || tracks_[track].is_predicted(tick) || !takes_up_space(type, state)) continue;
      spaced_.emplace_back(drawn->id, type, Posed{state, drawn->teleports});
      spaced_states_.push_back(state);
    }
    for (std::size_t i = 0; i < spaced_.size(); ++i) spaced_[i].give_way(spaced_, *this, tick, spaced_states_[i]);
  }

 private:
  std::optional<EntityView> sample(EntityId id, Tick tick, void* scratch) override {
    const auto found = std::ranges::lower_bound(tracks_, id, {}, &TrackPlayer::id);
    ViewSample unused;
    return found != tracks_.end() && found->id() == id ? found->draw(views_, tick, scratch, unused) : std::nullopt;
  }

  const MatchContext& context_;
  ViewLog views_;
  std::pmr::deque<TrackPlayer> tracks_;
  Vector<SpacedBody> spaced_;
  Vector<void*> spaced_states_;
};

template <typename Entities>
const auto* find_entity(const Entities& entities, EntityId id) {
  const auto found = std::ranges::lower_bound(entities, id, {}, &EntityView::id);
  return found != entities.end() && found->id == id ? &*found : nullptr;
}

}  // namespace
}  // namespace detail

using namespace detail;

class Playback::Impl {
 public:
  Impl(const Game& game, const Client& client, Memory memory)
      : context(game, client.settings(), client.seed(), memory),
        clip(memory),
        ticks_(memory),
        states_(memory),
        frame_(memory),
        last_frame_(memory),
        frame_states_(memory) {}

  /// False if the poses would take too much memory.
  bool pose_ticks() {
    ticks_.resize(clip.last_tick() - clip.first_tick + 1);
    std::size_t tick_bytes = 0;
    for (const Clip::Track& track : clip.tracks) tick_bytes += track.type->state_bytes + sizeof(EntityView);
    if (tick_bytes * ticks_.size() > max_playback_memory_bytes) return false;

    for (const Clip::Track& track : clip.tracks)
      states_.emplace_back(context.memory, track.type->state_bytes, ticks_.size());
    ClipPlayer player(context, clip);
    for (std::size_t i = 0; i < ticks_.size(); ++i) {
      const auto state_of = [&](std::size_t track) { return states_[track][i]; };
      player.draw(clip.first_tick + static_cast<Tick>(i), state_of, ticks_[i]);
    }
    for (Vector<EntityView>& entities : ticks_) {
      for (EntityView& entity : entities) {
        if (!place(entities, entity)) entity.state = nullptr;
      }
      std::erase_if(entities, [](const EntityView& entity) { return entity.state == nullptr; });
    }
    frame_.reserve(clip.tracks.size()), last_frame_.reserve(clip.tracks.size());
    frame_states_.reset(context.largest_state_bytes, clip.tracks.size());
    return true;
  }

  std::span<const EntityView> tick_entities(Tick tick) const {
    if (tick < clip.first_tick || tick > clip.last_tick()) return {};
    return ticks_[tick - clip.first_tick];
  }

  std::span<const Drawn> frame(double time_ticks) {
    const auto first = static_cast<double>(clip.first_tick), last = static_cast<double>(clip.last_tick());
    time_ticks = time_ticks > first ? std::min(time_ticks, last) : first;
    const auto tick = static_cast<Tick>(std::ceil(time_ticks));
    const auto fraction = static_cast<float>(time_ticks - static_cast<double>(tick - 1));
    frame_.swap(last_frame_);
    frame_.clear();
    for (const EntityView& entity : tick_entities(tick)) {
      const TypeInfo& type = context.types[entity.type];
      void* state = type.copy(frame_states_[frame_.size()], entity.state);
      const EntityView* before = find_entity(tick_entities(tick - 1), entity.id);
      if (before != nullptr && before->teleports == entity.teleports)
        type.interpolator.blend_from(before->state, fraction, state);
      frame_.push_back({{entity.id, entity.type, entity.owner, entity.teleports, state}});
    }
    for (Drawn& drawn : frame_) {
      const TypeInfo& type = context.types[drawn.type];
      // On a parent that turns, the way between two ticks is an arc.
      const EntityView* before = find_entity(tick_entities(tick - 1), drawn.id);
      if (before != nullptr && type.is_continuous({before->state, before->teleports}, {drawn.state, drawn.teleports}))
        place(frame_, drawn);
      drawn.pose = type.roles.pose(drawn.state);
    }
    keep_frame_spacing(context, clip.viewer, frame_);
    for (Drawn& drawn : frame_) {
      const Drawn* shown = find_entity(last_frame_, drawn.id);
      drawn.teleported = shown == nullptr || shown->teleports != drawn.teleports;
      drawn.previous_pose = drawn.teleported ? drawn.pose : shown->pose;
    }
    return frame_;
  }

  const MatchContext context;
  Clip clip;

 private:
  /// Places one of `entities`, whose states are this object's own, on its parent. False if that is not among them.
  template <typename Entities>
  bool place(const Entities& entities, const EntityView& entity) const {
    const auto read = [&](EntityId id, void* /*scratch*/) -> std::optional<EntityView> {
      const EntityView* parent = find_entity(entities, id);
      return parent != nullptr && parent->state != nullptr ? std::optional(*parent) : std::nullopt;
    };
    return place_on_parent(context, context.types[entity.type], const_cast<void*>(entity.state), read);
  }

  Vector<Vector<EntityView>> ticks_;
  Vector<StateArray> states_;  ///< By track, and then by tick.
  Vector<Drawn> frame_, last_frame_;
  StateArray frame_states_;
};

Result<Playback> Playback::create(const Game& game, const Client& client, Bytes message, const Hooks& hooks) {
  if (std::optional<Error> error = check(game.description())) return *error;
  if (client.id() == no_client) return Error{"a playback needs the client that received it"};
  auto impl = std::make_unique<Impl>(game, client, hooks.memory);
  std::optional<Clip> clip = decode_clip(impl->context, message);
  if (!clip) return Error{"the message is not a whole playback of this game"};
  impl->clip = std::move(*clip);
  if (!impl->pose_ticks()) return Error{"the playback's poses would take over 256 MiB"};
  return Playback(std::move(impl));
}

Playback::Playback(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Playback::Playback(Playback&&) noexcept = default;
Playback& Playback::operator=(Playback&&) noexcept = default;
Playback::~Playback() = default;

ClientId Playback::viewer() const { return impl_->clip.viewer; }
Tick Playback::first_tick() const { return impl_->clip.first_tick; }
Tick Playback::last_tick() const { return impl_->clip.last_tick(); }
std::span<const EntityView> Playback::tick_entities(Tick tick) const { return impl_->tick_entities(tick); }
std::span<const Drawn> Playback::frame(double time_ticks) { return impl_->frame(time_ticks); }
std::span<const FiredRound> Playback::fired() const { return impl_->clip.fired; }
std::span<const Hit> Playback::hits() const { return impl_->clip.hits; }

}  // namespace fairshot
