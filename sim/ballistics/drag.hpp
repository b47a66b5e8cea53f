#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace fairshot::sim {

/// The standard projectile that a round's drag is scaled from: flat-based, or boat-tailed.
enum class DragModel : std::uint8_t { g1, g7 };
inline constexpr std::array<std::string_view, 2> drag_model_names = {"G1", "G7"};

struct Drag {
  static constexpr double min_bc = 0.01, max_bc = 20;

  DragModel model = DragModel::g1;
  float bc_lb_per_in2 = 1;  ///< The ballistic coefficient.
};

/// Drag coefficient by Mach number, in even cells so that a look-up needs no search. Every published point lies on a
/// cell's edge. It is level beyond Mach 5.
struct DragCurve {
  static constexpr int cells_per_mach = 40;
  static constexpr int last_cell = 5 * cells_per_mach;

  std::array<float, last_cell + 1> coefficient{};
  std::array<float, last_cell + 1> slope{};  ///< The rise to the next cell.
};

const DragCurve& drag_curve(DragModel model);

}  // namespace fairshot::sim
