// The items that lie about the map. They sleep, so only those that are picked up or restocked cost anything.
#pragma once

#include "royale/survivor.hpp"

namespace fairshot::sim {

struct Item {
  Vec3d position;
  ItemKind kind = ItemKind::ammunition;
  std::uint8_t weapon = 0;  ///< For a weapon, as `Soldier::weapon`.
  bool in_stock = true;     ///< False from when it is picked up until another takes its place.
};

EntityType item_type(const RoyaleFigures& figures, const RoyaleMap& map);

/// What items do, which a bot may know too.
struct ItemRules {
  /// Whether picking it up would change anything.
  bool is_useful(const Item& item, const Survivor& survivor) const;
  /// Whether no wall stands between the two.
  bool is_in_view(const Item& item, const Survivor& survivor) const;

  const RoyaleFigures& figures;
  const SoldierFigures& soldier;
  const RoyaleMap& map;
  std::size_t weapons = 0;
};

/// The server's side of the items.
class Loot {
 public:
  explicit Loot(const ItemRules& rules) : rules_(rules) {}

  void scatter(World& world, int count);
  /// Gives the survivor the nearest useful item within its reach, if there is one.
  void pick_up(World& world, const EntityView& survivor);
  void restock(World& world);

 private:
  struct Taken {
    EntityId id;
    Tick due = 0;
  };

  Item random_item(Vec3d position, Random& random) const;

  const ItemRules& rules_;
  std::vector<Taken> taken_;  ///< A ring with room for every item, oldest first.
  std::size_t takings_ = 0, restockings_ = 0;
};

}  // namespace fairshot::sim
