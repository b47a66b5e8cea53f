// Infantry as a battle royale: a large map with towns, items to pick up, and a zone that closes on one crowd. It is the
// model of a large world, because no callback visits an entity that is asleep or far away.
#pragma once

#include "infantry/infantry.hpp"
#include "royale/loot.hpp"
#include "royale/zone.hpp"

namespace fairshot::sim {

enum class RoyaleStart : std::uint8_t { towns, crowd };
inline constexpr std::array<std::string_view, 2> royale_start_names = {"towns", "crowd"};

struct RoyaleConfig {
  InfantryConfig soldiers;   ///< Its map is a `RoyaleMap`, and empty is the catalogue's first.
  std::uint64_t seed = 1;    ///< It picks the towns that players drop into, and the one on which the zone closes.
  std::optional<int> items;  ///< In place of the map's own number.
  RoyaleStart start = RoyaleStart::towns;
  int players_per_town = 8;  ///< Players fill as many towns as this needs, and then share them out evenly.
  double zone_pace = 1;
};

class Royale final : public Infantry {
 public:
  /// Throws `InputError` for a bad data file or an unknown map.
  explicit Royale(const RoyaleConfig& config = {});

  const ItemRules& item_rules() const { return item_rules_; }

  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

 private:
  Royale(const RoyaleConfig& config, const RoyaleMap& map);

  Deployment deployment_of(const PlayerStart& player, std::uint64_t seed) const override;
  EntityId spawn_soldier(World& world, const Soldier& soldier, ClientId client) const override;
  void respawn_soldier(World& world, EntityId id, const Soldier& soldier) const override;
  Survivor equipped(const Soldier& soldier) const { return {soldier, item_rules_.figures.first_magazines}; }
  void furnish(World& world);
  void close_zone(World& world);

  ItemRules item_rules_;
  int items_, players_per_town_;
  RoyaleStart start_;
  std::vector<Vec3d> drop_towns_;  ///< In the order in which players fill them.
  ZonePlan zone_plan_;

  // On the server.
  Loot loot_{item_rules_};
  EntityId zone_;
  Circle safe_;  ///< As of the newest tick.
};

}  // namespace fairshot::sim
