#pragma once

#include "server/connection/connection.hpp"

namespace fairshot::detail {

/// Ranks the entities that a client should hear of. Each gains priority at every snapshot until it is sent: by
/// nearness, by being aimed at and by aiming at the viewer.
class Prioritiser {
 public:
  Prioritiser(const MatchContext& context, Game& game, EntityStore& store);

  /// Notes where everything is, once for all clients.
  void capture();
  /// Adds this snapshot's gains. `predicts_well` leaves the client's own entities out.
  void rank(Seat& seat, bool predicts_well);
  /// The next few of those ranked, most pressing first, until none is left. The kind is `full` where a delta may do.
  std::span<const RecordHead> take(const Seat& seat);

 private:
  /// Slots side by side, for the compiler's vector instructions.
  static constexpr std::size_t block_slots = 8;
  using Floats = std::array<float, block_slots>;
  struct Block {
    Floats x, y, z, forward_x, forward_y, forward_z;
    Floats near_m;
    Floats claim;  ///< The type's priority, scaled, or 0 for a slot that is not in use.
    /// Changes with the entity, its owner and its removal. Never 0.
    std::array<std::uint32_t, block_slots> key;
  };
  struct Ranked {
    std::uint16_t next;  ///< In the same rank.
    RecordKind kind;
  };
  static constexpr std::uint16_t no_slot = 0xffff;

  static Floats gains(const Block& block, Vec3f viewer, Vec3f forward);
  RecordKind review(Seat& seat, std::size_t slot, float gain, bool may_hide, bool predicts_well);

  Game& game_;
  EntityStore& store_;
  double claim_scale_;
  Vector<Block> blocks_;
  Vector<Ranked> ranked_;
  /// The first slot of each rank. Ranks are 9% apart, which sorts closely enough in one pass. Rank 0 is not sent.
  std::array<std::uint16_t, 256> ranks_{};
  std::size_t top_rank_ = 0;
  std::array<RecordHead, 40> taken_;
};

}  // namespace fairshot::detail
