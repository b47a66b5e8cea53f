#include "description/interpolator.hpp"

#include <cassert>

#include "description/scalars.hpp"

namespace fairshot::detail {
namespace {

float angle_between(const void* from, const void* to, std::uint32_t at) {
  return static_cast<float>(wrapped_angle(load<float>(to, at) - load<float>(from, at)));
}

}  // namespace

Interpolator::Interpolator(const Record& record) {
  for (const Field& field : record.fields) {
    if (field.blend == Blend::snap || field.blend == Blend::count) continue;
    std::vector<std::uint32_t>& offsets = field.blend == Blend::rotation ? rotations_
                                          : field.blend == Blend::angle  ? angles_
                                          : field.scalar == Scalar::f64  ? doubles_
                                                                         : floats_;
    const bool is_velocity = field.role == Role::velocity || field.role == Role::angular_velocity;
    for_each_value(
        field, [&](std::uint32_t offset) { offsets.insert(is_velocity ? offsets.begin() : offsets.end(), offset); });
    if (is_velocity) velocity_count_ += field.count;
  }
}

void Interpolator::blend_from(const void* earlier, float fraction, void* state) const {
  for (const std::uint32_t at : floats_) {
    const auto from = load<float>(earlier, at);
    store(state, at, from + (load<float>(state, at) - from) * fraction);
  }
  for (const std::uint32_t at : doubles_) {
    const auto from = load<double>(earlier, at);
    store(state, at, from + (load<double>(state, at) - from) * fraction);
  }
  for (const std::uint32_t at : angles_) {
    store(state, at, load<float>(earlier, at) + angle_between(earlier, state, at) * fraction);
  }
  for (const std::uint32_t at : rotations_) {
    store(state, at, lerp(load<Quat>(earlier, at), load<Quat>(state, at), fraction));
  }
}

void Interpolator::difference(Scope scope, const void* from, const void* to, float* offset) const {
  assert(offset_count(scope) <= max_blended_scalars);
  float* out = offset;
  for (const std::uint32_t at : floats(scope)) *out++ = load<float>(to, at) - load<float>(from, at);
  for (const std::uint32_t at : doubles_) *out++ = static_cast<float>(load<double>(to, at) - load<double>(from, at));
  for (const std::uint32_t at : angles_) *out++ = angle_between(from, to, at);
  for (const std::uint32_t at : rotations_) {
    // Modified Rodrigues parameters: three numbers that can be scaled, and are finite for any turn.
    const Quat turn = load<Quat>(to, at) * inverse(load<Quat>(from, at));
    const float scale = std::copysign(1.0F, turn.w) / (1 + std::abs(turn.w));
    for (const float component : {turn.x, turn.y, turn.z}) *out++ = component * scale;
  }
}

void Interpolator::nudge(Scope scope, const float* offset, float weight, void* state) const {
  const float* in = offset;
  for (const std::uint32_t at : floats(scope)) store(state, at, load<float>(state, at) + *in++ * weight);
  for (const std::uint32_t at : doubles_) store(state, at, load<double>(state, at) + *in++ * weight);
  for (const std::uint32_t at : angles_) store(state, at, load<float>(state, at) + *in++ * weight);
  for (const std::uint32_t at : rotations_) {
    const Vec3f p = Vec3f{in[0], in[1], in[2]} * weight;
    in += 3;
    store(state, at, normalised(Quat{2 * p.x, 2 * p.y, 2 * p.z, 1 - dot(p, p)} * load<Quat>(state, at)));
  }
}

}  // namespace fairshot::detail
