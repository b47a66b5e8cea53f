#pragma once

#include "fairshot/game.hpp"

namespace fairshot::harness {

/// The base of a step that stands between a game and the library's step.
class ForwardingStep : public Step {
 public:
  explicit ForwardingStep(Step& real) : Step(real), real_(real) {}
  virtual ~ForwardingStep() = default;

  void fire(const StepItem& shooter, const Shot& shot) override { real_.fire(shooter, shot); }
  void emit(const StepItem& source, const Effect& effect) override { real_.emit(source, effect); }
  std::span<const EntityView> neighbours(const StepItem& item, float radius_m) override {
    return real_.neighbours(item, radius_m);
  }
  std::optional<EntityView> find(const StepItem& item, EntityId id) override { return real_.find(item, id); }
  void spawn(const StepItem& spawner, TypeId type, const void* state) override { real_.spawn(spawner, type, state); }
  void remove(const StepItem& item) override { real_.remove(item); }
  void teleport(const StepItem& item) override { real_.teleport(item); }
  void push(const StepItem& source, EntityId target, Vec3f change_mps) override {
    real_.push(source, target, change_mps);
  }

 private:
  Step& real_;
};

}  // namespace fairshot::harness
