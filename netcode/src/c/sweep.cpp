#include "c/arguments.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

struct fairshot_sweeper final : Handle {
  explicit fairshot_sweeper(const fairshot_hooks* chosen) : hooks(chosen), sweeper(hooks.hooks().memory) {}

  UserHooks hooks;
  Sweeper sweeper;
};

namespace {

class CallbackHulls final : public HullSource {
 public:
  explicit CallbackHulls(const fairshot_targets* targets) : targets_(given(targets, "targets")) {
    require(targets_.hull != nullptr, "the targets have no hull callback");
    given(targets_.bounds, targets_.count, "bounds");
  }

  std::span<const TargetBound> bounds() const { return {twin_at(targets_.bounds), targets_.count}; }

  std::optional<MovingHull> hull(std::uint32_t target) override {
    auto hull = to_c<fairshot_moving_hull>(MovingHull{});
    if (targets_.hull(targets_.user, target, &hull) == 0 || hull.part_count == 0) return std::nullopt;
    const auto checked = [&](const fairshot_part* parts) {
      if (parts == nullptr) blame_callback("hull: parts_from or parts_to is NULL");
      if (!well_formed({parts, hull.part_count})) blame_callback("hull: " + std::string(malformed_part));
      return std::span(twin_at(parts), hull.part_count);
    };
    const std::span<const Part> to = checked(hull.parts_to);
    const std::span<const Part> from = hull.parts_from == hull.parts_to ? to : checked(hull.parts_from);
    return to_cpp(hull, MovingHull{.parts_from = from, .parts_to = to});
  }

 private:
  fairshot_targets targets_;
};

}  // namespace

fairshot_part fairshot_box(uint16_t id, fairshot_vec3f centre, fairshot_vec3f half_size_m) {
  return twin(Part::box(id, twin(centre), twin(half_size_m)));
}

fairshot_part fairshot_sphere(uint16_t id, fairshot_vec3f centre, float radius_m) {
  return twin(Part::sphere(id, twin(centre), radius_m));
}

fairshot_part fairshot_capsule(uint16_t id, fairshot_vec3f centre, float half_length_m, float radius_m) {
  return twin(Part::capsule(id, twin(centre), half_length_m, radius_m));
}

fairshot_result fairshot_through_part(const fairshot_part* part, double margin_m, const fairshot_vec3d* from,
                                      const fairshot_vec3d* to, fairshot_stretch* inside, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    given_parts(part, 1, "part");
    given(inside, "inside") =
        twin(through_part(twin(*part), margin_m, twin(given(from, "from")), twin(given(to, "to"))));
  });
}

fairshot_result fairshot_sweeper_create(const fairshot_hooks* hooks, fairshot_sweeper** sweeper,
                                        fairshot_error* error) {
  return create(sweeper, {error, __func__}, [&] { return new fairshot_sweeper(hooks); });
}

void fairshot_sweeper_destroy(fairshot_sweeper* sweeper) { Release{}(sweeper); }

fairshot_result fairshot_sweeper_sweep(fairshot_sweeper* sweeper, const fairshot_segments* segments,
                                       const fairshot_targets* targets, uint32_t layers,
                                       const fairshot_contact** contacts, size_t* count, fairshot_error* error) {
  return run_query(sweeper, contacts, count, {error, __func__}, [&] {
    const Segments all = twin(given(segments, "segments"));
    require(all.count <= UINT32_MAX, "there are more segments than a contact can number");
    for (const double* column : {all.from_x, all.from_y, all.from_z, all.to_x, all.to_y, all.to_z}) {
      given(column, all.count, "one of the segments' arrays");
    }
    given(all.start_fraction, all.count, "start_fraction");
    CallbackHulls hulls(targets);
    return sweeper->sweeper.sweep(all, hulls.bounds(), hulls, layers);
  });
}

fairshot_result fairshot_sweeper_cast(fairshot_sweeper* sweeper, const fairshot_ray* ray, float step_fraction,
                                      const fairshot_targets* targets, const fairshot_contact** contacts, size_t* count,
                                      fairshot_error* error) {
  return run_query(sweeper, contacts, count, {error, __func__}, [&] {
    CallbackHulls hulls(targets);
    return sweeper->sweeper.cast(given_ray(ray), given_fraction(step_fraction), hulls.bounds(), hulls);
  });
}
