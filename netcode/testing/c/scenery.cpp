#include "c/scenery.hpp"

#include "sweep/check_parts.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

fairshot_result fairshot_scenery_set_ground(fairshot_scenery* scenery, double cell_m, uint32_t columns,
                                            const float* heights_m, size_t count, fairshot_error* error) {
  return call_in_any_phase(scenery, {error, __func__}, [&] {
    const std::span heights = given(heights_m, count, "heights_m");
    if (heights.empty()) return void(scenery->drawn.ground = SceneryGround{});
    require(cell_m > 0 && std::isfinite(cell_m), "cell_m must be above 0");
    require(columns > 0 && count % columns == 0, "the heights must be whole rows of `columns`");
    require(std::ranges::all_of(heights, [](float each) { return std::isfinite(each); }), "a height is not finite");
    scenery->drawn.ground = SceneryGround{cell_m, columns, {heights.begin(), heights.end()}};
  });
}

fairshot_result fairshot_scenery_add_block(fairshot_scenery* scenery, const fairshot_pose* pose,
                                           const fairshot_vec3f* half_size_m, fairshot_error* error) {
  return call_in_any_phase(scenery, {error, __func__}, [&] {
    const Scenery::Block block{twin(given(pose, "pose")), twin(given(half_size_m, "half_size_m"))};
    require(std::isfinite(length(block.pose.position) + length(block.half_size_m)) &&
                detail::is_rotation(block.pose.orientation),
            "a block must have a finite position and size, and a unit quaternion");
    scenery->drawn.blocks.push_back(block);
  });
}

fairshot_result fairshot_scenery_set_eye(fairshot_scenery* scenery, fairshot_type_id type, const fairshot_vec3f* eye_m,
                                         fairshot_error* error) {
  return call_in_any_phase(scenery, {error, __func__}, [&] {
    const Vec3f eye = twin(given(eye_m, "eye_m"));
    require(type < scenery->drawn.looks.size(), "the game has no such type");
    require(std::isfinite(length(eye)), "eye_m must be finite");
    scenery->drawn.looks[type].eye_m = eye;
  });
}
