#pragma once

#include "server/tick/live_world.hpp"

namespace fairshot::detail {

/// Why a record is to be sent. Each kind has a queue of its own, so that no kind can starve another.
enum class Need : std::uint8_t {
  correction,    ///< The exact state of a predicted entity.
  introduction,  ///< The client lacks the entity, or its removal.
  update,
};
inline constexpr std::array<Need, 3> all_needs = {Need::correction, Need::introduction, Need::update};

/// Ranks the entities that a client should hear of. Each gains priority at every snapshot until it is sent: by
/// nearness to the client's viewpoint, by being aimed at and by aiming at it.
class Prioritiser {
 public:
  Prioritiser(const MatchContext& context, const LiveWorld& world, const EntityStore& store);

  /// Notes where everything is, once for all clients.
  void capture();
  /// Adds this snapshot's gains.
  void rank(Connection& client);
  /// Of the most pressing entity with that need, or 0 if there is none.
  std::size_t top_rank(Need need) const { return queues_[static_cast<std::size_t>(need)].top_rank; }
  /// The next few with that need, most pressing first, until none is left. The kind is `full` where a delta may do.
  /// Valid until the next call for the same need.
  std::span<const RecordHead> take(const Connection& client, Need need);

 private:
  /// Slots side by side, for the compiler's vector instructions.
  static constexpr std::size_t block_slots = 8;
  using Floats = std::array<float, block_slots>;
  struct Block {
    Floats x, y, z, forward_x, forward_y, forward_z;
    Floats near_m;
    Floats claim;  ///< The type's priority, scaled, or 0 for a slot that is not in use.
    /// Changes with the entity, its controller and its removal. Never 0.
    std::array<std::uint32_t, block_slots> key;
  };
  struct Ranked {
    std::uint16_t next;  ///< In the same rank.
    RecordKind kind;
  };
  struct Queue {
    /// The first slot of each rank. Ranks are 9% apart, which sorts closely enough in one pass. Rank 0 is not sent.
    std::array<std::uint16_t, 256> ranks{};
    std::size_t top_rank = 0;
    std::array<RecordHead, 40> taken;
  };
  struct Review {
    RecordKind kind;
    Need need;
  };
  struct Reconciled {
    bool controlled, shared;
  };
  static constexpr std::uint16_t no_slot = 0xffff;

  static Floats gains(const Block& block, Vec3f viewer, Vec3f forward);
  std::optional<Pose> viewpoint_of(const Connection& client) const;
  Review review(Connection& client, std::size_t slot, float gain, Reconciled reconciled);

  const LiveWorld& world_;
  const EntityStore& store_;
  double claim_scale_;
  Vector<Block> blocks_;
  Vector<Ranked> ranked_;
  std::array<Queue, all_needs.size()> queues_;
};

}  // namespace fairshot::detail
