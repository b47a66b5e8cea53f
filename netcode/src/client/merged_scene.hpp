#pragma once

#include "fairshot/client.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// A client's two lists of all that it draws, in slot order, for a game whose entities sleep. They are changed in
/// place, so an entry that is left alone costs nothing.
class MergedScene {
 public:
  explicit MergedScene(Memory memory) : tick_entities_(memory), frame_(memory) {}

  std::span<const EntityView> tick_entities() const { return tick_entities_; }
  std::span<const Drawn> frame() const { return frame_; }

  // `place` is where the slot's entry was last, which spares a search. It is brought up to date.
  void show(const EntityView& entity, std::uint16_t& place) {
    if (find(entity.id.slot, place)) {
      tick_entities_[place] = entity;
    } else {
      tick_entities_.insert(tick_entities_.begin() + place, entity);
      frame_.insert(frame_.begin() + place, {entity});
    }
  }
  /// It must have been shown.
  void draw(const Drawn& drawn, std::uint16_t& place) {
    if (find(drawn.id.slot, place)) frame_[place] = drawn;
  }
  void hide(std::uint16_t slot, std::uint16_t& place) {
    if (!find(slot, place)) return;
    tick_entities_.erase(tick_entities_.begin() + place);
    frame_.erase(frame_.begin() + place);
  }

 private:
  bool find(std::uint16_t slot, std::uint16_t& place) const {
    const auto is_there = [&] { return place < tick_entities_.size() && tick_entities_[place].id.slot == slot; };
    if (is_there()) return true;
    const auto found =
        std::ranges::lower_bound(tick_entities_, slot, {}, [](const auto& each) { return each.id.slot; });
    place = static_cast<std::uint16_t>(found - tick_entities_.begin());
    return is_there();
  }

  Vector<EntityView> tick_entities_;
  Vector<Drawn> frame_;
};

}  // namespace fairshot::detail
