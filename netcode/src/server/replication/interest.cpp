#include "server/replication/interest.hpp"

namespace fairshot::detail {
namespace {

class InterestUpdate {
 public:
  InterestUpdate(const MatchContext& context, const EntityStore& store, const WorldCapture& capture, Connection& client)
      : context_(context),
        store_(store),
        capture_(capture),
        index_(capture.relevance()),
        client_(client),
        replication_(client.replication()),
        lookout_(client.lookout()),
        spawn_slots_(client.spawn_slots()) {}

  void run(bool is_screened) {
    if (std::exchange(lookout_.is_screened, is_screened) != is_screened) lookout_.next_notice = -1;
    lookout_.viewpoint = viewpoint_of(client_, store_);
    // A viewpoint that has been lost, or is not a number, stays where it was.
    const bool has_position = lookout_.viewpoint && std::isfinite(length(lookout_.viewpoint->position));
    if (has_position) lookout_.position = lookout_.viewpoint->position;
    const bool is_first_position = has_position && lookout_.anchors.empty();
    if (is_first_position) lookout_.anchors.assign(context_.types.size(), lookout_.position);
    if (index_.keeps_notice(lookout_.next_notice) && !is_first_position) {
      read_notices();
    } else {
      survey();
    }
    lookout_.next_notice = index_.notice_count();
    for (const TypeInfo& type : context_.types) {
      if (has_position && type.type.relevance_m > 0) follow(type, lookout_.position);
    }
    pin();
  }

 private:
  bool is_in_range(std::uint16_t slot, bool was_in_range) const {
    const RelevanceIndex::Entry& entity = index_[slot];
    if (entity.type == nullptr) return false;
    const TypeInfo& type = *entity.type;
    // To predict the id of a spawn, the client must know which of its slots are taken.
    if (type.type.relevance_m == 0 || spawn_slots_.holds(slot)) return true;
    if (lookout_.anchors.empty()) return false;
    const RelevanceRange range(type.type.relevance_m);
    return is_within(entity.anchor, lookout_.anchors[type.id], was_in_range ? range.leave_m : range.enter_m);
  }

  /// A slot that is tracked is attended to if it has changed sides, or if the entity itself `may_have_changed`.
  void consider(std::uint16_t slot, bool may_have_changed) {
    const RelevanceIndex::Entry& entity = index_[slot];
    const Tracked* tracked = replication_.find(slot);
    const EntityId id = entity.type == nullptr && tracked != nullptr ? tracked->id : EntityId{slot, entity.generation};
    const bool was_in_range = tracked != nullptr && tracked->id == id && tracked->is_in_range;
    const bool is_now_in_range = is_in_range(slot, was_in_range);
    if (is_now_in_range != was_in_range || (tracked != nullptr && may_have_changed))
      replication_.attend_to(id).is_in_range = is_now_in_range;
  }

  void read_notices() {
    for (auto number = lookout_.next_notice; number < index_.notice_count(); ++number) {
      const RelevanceIndex::Notice& notice = index_.notice(number);
      const auto is_near = [&](Vec3d anchor) {
        return is_within(anchor, lookout_.anchors[notice.type], notice.leave_m);
      };
      if (std::isinf(notice.leave_m) || spawn_slots_.holds(notice.slot) ||
          (!lookout_.anchors.empty() && (is_near(notice.from) || is_near(notice.to))))
        consider(notice.slot, true);
    }
  }

  void survey() {
    replication_.for_each_slot([&](std::uint16_t slot) { consider(slot, true); });
    index_.everywhere().for_each([&](std::uint16_t slot) { consider(slot, false); });
    for (int i = 0; spawn_slots_.first != SpawnSlots::none && i < SpawnSlots::size; ++i)
      consider(static_cast<std::uint16_t>(spawn_slots_.first + i), false);
    for (const TypeInfo& type : context_.types) {
      if (type.type.relevance_m == 0 || lookout_.anchors.empty()) continue;
      const Vec3d anchor = lookout_.anchors[type.id];
      const double enter_m = RelevanceRange(type.type.relevance_m).enter_m;
      index_.for_each_near(type, anchor, enter_m, [&](std::uint16_t slot, Vec3d at) {
        if (is_within(at, anchor, enter_m)) consider(slot, false);
      });
    }
  }

  /// Only an entity that has crossed one of the two circles can have changed sides.
  void follow(const TypeInfo& type, Vec3d position) {
    const RelevanceRange range(type.type.relevance_m);
    if (is_within(position, lookout_.anchors[type.id], range.slack_m)) return;
    const Vec3d former = std::exchange(lookout_.anchors[type.id], position);
    const auto consider_crossing = [&](std::uint16_t slot, Vec3d at) {
      if ((is_within(at, position, range.enter_m) && !is_within(at, former, range.enter_m)) ||
          (is_within(at, former, range.leave_m) && !is_within(at, position, range.leave_m)))
        consider(slot, false);
    };
    index_.for_each_near(type, former, range.leave_m, consider_crossing);
    if (!is_within(position, former, range.leave_m - range.enter_m))
      index_.for_each_near(type, position, range.enter_m, consider_crossing);
  }

  /// What a client predicts is relevant at any distance, and so is whatever a relevant entity rides on.
  void pin() {
    for (const Entity* own : client_.predicted().controlled()) pin_with_parents(own->id);
    for (const Entity* body : client_.predicted().shared()) pin_with_parents(body->id);
    if (!context_.has_riders || !context_.has_relevance) return;
    for (std::size_t i = 0; i < replication_.candidates().size(); ++i) {
      const Candidate candidate = replication_.candidates()[i];
      const EntityId parent = capture_.slots()[candidate.slot].parent;
      if (parent && replication_[candidate].is_in_range) pin_with_parents(parent);
    }
  }

  void pin_with_parents(EntityId id) {
    for (int depth = 0; depth <= max_attachment_depth && store_.find_live(id) != nullptr; ++depth) {
      replication_.attend_to(id).is_pinned = true;
      id = capture_.slots()[id.slot].parent;
    }
  }

  const MatchContext& context_;
  const EntityStore& store_;
  const WorldCapture& capture_;
  const RelevanceIndex& index_;
  const Connection& client_;
  ReplicationState& replication_;
  Lookout& lookout_;
  SpawnSlots spawn_slots_;
};

}  // namespace

std::optional<Pose> viewpoint_of(const Connection& client, const EntityStore& store) {
  const Entity* followed = store.find_live(client.viewpoint().entity);
  if (followed == nullptr || !followed->has_position()) {
    const std::span<const Entity* const> own = client.predicted().controlled();
    if (client.viewpoint().pose || own.empty()) return client.viewpoint().pose;
    // Not a grenade that it has thrown.
    followed = std::ranges::min(
        own, {}, [](const Entity* each) { return std::pair(!each->has_position(), each->is_spawn_slot); });
    if (!followed->has_position()) return std::nullopt;
  }
  return followed->type->roles.pose(followed->states.at(store.tick()).state);
}

void update_interest(const MatchContext& context, const EntityStore& store, const WorldCapture& capture,
                     bool is_screened, Connection& client) {
  InterestUpdate(context, store, capture, client).run(is_screened);
}

}  // namespace fairshot::detail
