#include "damage/layout.hpp"

#include <algorithm>

#include "data/hull.hpp"
#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

/// Adds the module that a part or solid is, if it has a role.
std::uint8_t read_module(const Table& table, Vec3f centre, Layout& layout) {
  if (!table.has("role")) return no_module;
  if (layout.modules.size() == max_modules) table.fail("role", "makes more than 32 modules");
  layout.modules.push_back({.name = table.text("name"),
                            .role = static_cast<ModuleRole>(table.choice("role", role_names)),
                            .health = static_cast<std::uint16_t>(table.whole("health", 1, 65535)),
                            .vital = table.flag("vital", false),
                            .flammability = table.number("flammability", 0, 1, 0),
                            .centre = centre});
  return static_cast<std::uint8_t>(layout.modules.size() - 1);
}

void read_hull_part(const Table& table, const Catalogue& catalogue, Layout& layout) {
  constexpr std::array<std::string_view, 3> mount_names = {"body", "turret", "gun"};
  constexpr std::array<std::string_view, 6> face_keys = {"front_mm", "back_mm", "side_mm",
                                                         "side_mm",  "top_mm",  "bottom_mm"};
  const Part& part = layout.hull.emplace_back(read_part(table, static_cast<std::uint16_t>(layout.hull.size())));
  Skin skin{.name = table.text("name"), .material = &catalogue.named_by<Material>(table, "material")};
  for (const Skin& other : layout.skins) {
    if (same_name(other.name, skin.name)) table.fail("name", "is the name of an earlier part");
  }
  const float usual_mm = table.number("thickness_mm", 0.01, 2000);
  for (std::size_t face = 0; face < 6; ++face)
    skin.thickness_mm[face] = table.number(face_keys[face], 0.01, 2000, usual_mm);
  skin.external = table.flag("external", false);
  if (table.has("mount")) skin.mount = static_cast<Mount>(table.choice("mount", mount_names));
  skin.module = read_module(table, part.centre, layout);
  layout.skins.push_back(std::move(skin));
}

void read_solid(const Table& table, const Catalogue& catalogue, Layout& layout) {
  std::vector<std::string_view> part_names;
  part_names.reserve(layout.skins.size());
  for (const Skin& skin : layout.skins) part_names.push_back(skin.name);
  Solid solid{.name = table.text("name"),
              .material = &catalogue.named_by<Material>(table, "material"),
              .shape = read_part(table, 0),
              .carrier = table.choice("part", part_names)};
  solid.module = read_module(table, solid.shape.centre, layout);
  const Part& carrier = layout.hull[solid.carrier];
  solid.shape.centre = rotate(inverse(carrier.orientation), solid.shape.centre - carrier.centre);
  solid.shape.orientation = inverse(carrier.orientation) * solid.shape.orientation;
  layout.solids.push_back(std::move(solid));
}

}  // namespace

Layout Layout::read(const Table& table, const Catalogue& catalogue) {
  Layout layout;
  for (const Table& part : table.tables("parts", 1, max_hull_parts)) read_hull_part(part, catalogue, layout);
  for (const Table& solid : table.tables("solids", 0, max_solids)) read_solid(solid, catalogue, layout);
  const auto crew = static_cast<int>(
      std::count_if(layout.modules.begin(), layout.modules.end(), [](const Module& m) { return is_crew(m.role); }));
  layout.least_crew = table.whole("least_crew", 0, crew, std::min(crew, 1));
  layout.extinguishers = table.whole("extinguishers", 0, 15, 0);
  layout.fire_damage_per_s = table.number("fire_damage_per_s", 0, 10000, 10);
  if (std::any_of(layout.skins.begin(), layout.skins.end(), [](const Skin& s) { return s.mount != Mount::body; })) {
    layout.turret_pivot_m = table.vector("turret_pivot_m", -100, 100);
    layout.gun_pivot_m = table.vector("gun_pivot_m", -100, 100);
  }
  return layout;
}

Pose Layout::mount_pose(Mount mount, float turret_rad, float gun_rad) const {
  if (mount == Mount::body) return {};
  const Quat turn = Quat::about(up_axis, turret_rad);
  const Pose turret{Vec3d(turret_pivot_m - rotate(turn, turret_pivot_m)), turn};
  if (mount == Mount::turret) return turret;
  const Quat raise = Quat::about(left_axis, -gun_rad);
  return {turret.to_world(gun_pivot_m - rotate(raise, gun_pivot_m)), turn * raise};
}

void Layout::pose_hull(float turret_rad, float gun_rad, std::span<Part> parts) const {
  const Pose mounts[] = {
      {}, mount_pose(Mount::turret, turret_rad, gun_rad), mount_pose(Mount::gun, turret_rad, gun_rad)};
  for (std::size_t i = 0; i < hull.size(); ++i) {
    parts[i] = hull[i];
    if (skins[i].mount == Mount::body) continue;
    const Pose& mount = mounts[static_cast<std::size_t>(skins[i].mount)];
    parts[i].centre = Vec3f(mount.to_world(hull[i].centre));
    parts[i].orientation = mount.orientation * hull[i].orientation;
  }
}

}  // namespace fairshot::sim
