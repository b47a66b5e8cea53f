// The battle royale's data files: what its items do, and its maps.
#pragma once

#include "infantry/figures.hpp"

namespace fairshot::sim {

enum class ItemKind : std::uint8_t { ammunition, weapon, armour, medkit };
inline constexpr std::array<std::string_view, 4> item_kind_names = {"ammunition", "weapon", "armour", "medkit"};

struct RoyaleFigures {
  static constexpr std::string_view kind = "royale";
  static RoyaleFigures read(const Table& table, const Catalogue& catalogue);

  std::string name;
  float item_relevance_m = 0, reach_m = 0, pick_up_s = 0, restock_s = 0;
  std::array<float, item_kind_names.size()> item_weights{};  ///< By `ItemKind`.
  int first_magazines = 0, box_magazines = 0, most_magazines = 0;
  int vest_points = 0, most_armour_points = 0;
  float armour_share = 0;  ///< Of a hit's damage, which armour takes while it lasts.
  int medkit_points = 0;
};

/// A disc on the ground.
struct Circle {
  bool contains(Vec3d place) const { return length(place - centre) <= radius_m; }
  /// Every part of it is as likely as any other.
  Vec3d random_place(Random& random) const;

  Vec3d centre;
  double radius_m = 0;
};

/// The zone waits, and then closes to `radius_m` at a steady speed.
struct ZonePhase {
  float wait_s = 0, close_s = 0, radius_m = 0;
  int damage_per_s = 0;  ///< To whoever is outside.
};

/// Towns of houses with open country between them. The file gives their numbers and sizes, and a seed lays them out.
struct RoyaleMap : InfantryMap {
  static constexpr std::string_view kind = "royale-map";
  /// With the players and the zone, this leaves the server room for a thousand players to leave and join at once.
  static constexpr int most_items = 60'000;
  static RoyaleMap read(const Table& table, const Catalogue& catalogue);

  std::vector<Circle> towns;
  int items = 0;  ///< Unless a match asks for another number.
  float town_items_share = 0;
  std::vector<ZonePhase> zone_phases;
};

}  // namespace fairshot::sim
