#pragma once

#include "fairshot/server.hpp"
#include "server/connection/connection.hpp"

namespace fairshot::detail {

/// What the policy judges one client's rounds against. It only reads history.
class CompensatedScene final : public HitScene {
 public:
  /// Clamps are appended to `clamps`, if given.
  CompensatedScene(const MatchContext& context, const EntityStore& store, Vector<Clamp>* clamps);

  /// Null for the truth.
  void set_viewer(Seat* viewer) { viewer_ = viewer; }
  void select(Tick tick) override;
  Posed posed(std::uint32_t target, Tick tick) override;
  bool allows(const Hit& hit, const Contact& contact, Vec3d muzzle) override;
  FlownStep* shared_step() override { return &flown_step_; }
  void note_clamp(EntityId target, Clamp::Cause cause);

 private:
  /// What a list of targets depends on. All shooters share it.
  struct Selection {
    Tick tick = -1;
    std::uint64_t revision = 0;
    int look_back = 0;  ///< Under `rewind`, each bound holds its target for so many ticks back.

    bool covers(const Selection& other) const {
      return tick == other.tick && revision == other.revision && look_back >= other.look_back;
    }
  };
  struct Computed {
    std::uint32_t target;
    Tick tick;
    Posed posed;
    StateArray state;
  };

  bool judges(Policy policy) const { return viewer_ != nullptr && context_.settings.policy == policy; }
  /// The newest view up to `tick`: a query may ask about a tick whose input is still on its way.
  Tick viewed_tick(Tick tick) const { return std::min(tick, viewer_->inbox.settled_tick()); }
  Posed truth(const Entity& entity, Tick tick) const { return store_.remembers(tick) ? entity.at(tick) : Posed{}; }
  int look_back(Tick tick) const;
  void add_recent_path(const Entity& entity, Tick first, Tick last);
  Posed rewound(const Entity& entity, Tick tick, void* state) const;
  Posed reconstructed(Entity& entity, Tick tick, void* state);

  const EntityStore& store_;
  Vector<Clamp>* clamps_;
  Seat* viewer_ = nullptr;
  /// Two lists, because an instant round may be aimed at the step before the one that the others fly through.
  Selection selection_, spare_selection_;
  TargetList spare_list_;
  Vector<Computed> computed_;  ///< Those past `computed_count_` are kept for their memory.
  std::size_t computed_count_ = 0;
  ViewLog guessed_views_;
  FlownStep flown_step_;
};

}  // namespace fairshot::detail
