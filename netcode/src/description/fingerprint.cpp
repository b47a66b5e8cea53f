#include <bit>

#include "description/scalars.hpp"

namespace fairshot {
namespace {

/// Rounds away what differs between platforms: the last bits of a float, and the residue of a sum that should be zero.
double without_noise(double value, double grain) {
  if (std::isnan(value)) return std::numeric_limits<double>::quiet_NaN();
  return std::isinf(value) ? value : value - std::remainder(value, grain);
}

/// FNV-1a over little-endian 64-bit values.
class Fingerprint {
 public:
  void whole(std::uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) hash_ = (hash_ ^ ((value >> shift) & 0xff)) * 0x100000001b3;
  }
  void real(double value) { whole(std::bit_cast<std::uint64_t>(value + 0.0)); }
  /// A hull or an initial state that was built with another platform's trigonometry is still the same one.
  void rounded(std::initializer_list<float> values, double grain = coarsest_grain) {
    constexpr int kept_bits = 16;
    for (const float value : values) {
      const double float_grain = std::isnormal(value) ? std::ldexp(1, std::ilogb(value) - kept_bits) : 0;
      real(without_noise(value, std::max(grain, float_grain)));
    }
  }
  void text(std::string_view value) {
    whole(value.size());
    for (const char letter : value) whole(static_cast<unsigned char>(letter));
  }
  void fields(const Record& record) {
    whole(record.fields.size());
    for (const Field& field : record.fields) {
      format(field);
      // The description may not have been checked yet.
      if (detail::lies_inside(field, record.initial_state.size())) values(field, record.initial_state.data());
    }
  }
  std::uint64_t value() const { return hash_; }

 private:
  /// About a millimetre, in metres.
  static constexpr double coarsest_grain = 1.0 / 1024;

  void format(const Field& field) {
    text(field.name);
    const int count = field.has_items() ? -field.items.capacity : field.count;
    for (const int value : {static_cast<int>(field.scalar), count, static_cast<int>(field.blend),
                            static_cast<int>(field.audience), static_cast<int>(field.role)}) {
      whole(value);
    }
    for (const double value : {field.min, field.max, field.step}) real(value);
    if (field.has_items()) whole(field.item_fields.size());
    for (const Field& member : field.item_fields) format(member);
  }

  void items(const Field& field, const void* state) {
    const std::size_t count = field.item_count(state);
    if (field.items.is_text) return text({reinterpret_cast<const char*>(detail::item_in(state, field, 0)), count});
    whole(count);
    for (std::size_t i = 0; i < count; ++i) {
      for (const Field& member : field.item_fields) values(member, detail::item_in(state, field, i));
    }
  }

  void values(const Field& field, const void* state) {
    if (field.has_items()) return items(field, state);
    const double grain = std::min(field.step, coarsest_grain);
    detail::for_each_scalar(field, [&](std::uint32_t at) {
      if (field.scalar == Scalar::f32) return rounded({detail::load<float>(state, at)}, grain);
      if (field.scalar == Scalar::f64) return real(without_noise(detail::load<double>(state, at), grain));
      whole(detail::read_integer(state, at, field.scalar));
    });
  }

  std::uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace

std::uint64_t fingerprint(const Description& description) {
  Fingerprint print;
  print.text(description.name);
  print.whole(description.version);
  print.fields(description.input);
  print.whole(description.types.size());
  for (const EntityType& type : description.types) {
    print.text(type.name);
    print.fields(type);
    print.rounded(
        {type.view_delay_ms, type.view_bound_m, type.view_lead_ms, type.correction_mps, type.articulated_radius_m});
    print.whole(static_cast<std::uint64_t>(type.interaction));
    print.whole((type.spawned_by_steps ? 1 : 0) | (type.sleeps ? 2 : 0));
    print.rounded({type.spacing_m});
    if (type.is_cover || type.shield_layers != 0)
      print.whole(std::uint64_t{type.shield_layers} << 1 | (type.is_cover ? 1 : 0));
    print.whole(type.hull.size());
    for (const Part& part : type.hull) {
      for (const std::uint32_t value : {std::uint32_t{part.id}, static_cast<std::uint32_t>(part.shape), part.layers})
        print.whole(value);
      print.whole(part.enabled ? 1 : 0);
      const Quat turn = part.orientation;
      print.rounded({part.centre.x, part.centre.y, part.centre.z, part.size_m.x, part.size_m.y, part.size_m.z, turn.x,
                     turn.y, turn.z, turn.w});
    }
  }
  for (const RoundKind& kind : description.rounds) {
    print.text(kind.name);
    print.rounded({kind.lifetime_s, kind.instant_range_m});
    print.whole(kind.layers);
    print.whole(kind.announced ? 1 : 0);
    if (kind.is_plain()) continue;
    print.rounded(
        {kind.blast_radius_m, kind.swing_half_angle_rad, kind.penetration_m, kind.restitution, kind.homing_radps});
    print.whole(kind.max_victims);
    print.whole(kind.bounces);
  }
  for (const Channel& channel : description.channels) {
    print.text(channel.name);
    print.fields(channel.message);
    print.whole(channel.message.initial_state.empty() ? channel.max_bytes : 0);
    print.whole(channel.reliable ? 1 : 0);
    print.whole(static_cast<std::uint64_t>(channel.senders));
  }
  if (description.playback_s > 0) print.real(description.playback_s);
  return print.value();
}

}  // namespace fairshot
