#include "score/scoring/correction_meter.hpp"

namespace fairshot::harness {
namespace {

/// The library knows the units only of the fields that have a role, and of angles.
const char* unit_of_field(const Field& field) {
  if (field.role == Role::position || field.role == Role::local_position) return "m";
  if (field.role == Role::velocity) return "m/s";
  if (field.role == Role::angular_velocity) return "rad/s";
  return field.blend == Blend::rotation || field.blend == Blend::angle ? "rad" : "";
}

}  // namespace

CorrectionMeter::CorrectionMeter(const Description& description) : description_(description) {
  for (const EntityType& type : description.types)
    by_type_.emplace_back(std::ssize(type.fields) - Correction::existence);
}

void CorrectionMeter::add(const Correction& correction) {
  constexpr double largest_size = 1e12;
  const double size = correction.size < largest_size ? correction.size : largest_size;
  const auto millionths = static_cast<std::uint64_t>(std::llround(size * 1e6));
  by_type_[correction.type][correction.field - Correction::existence].merge({1, millionths, millionths});
}

void CorrectionMeter::add_to(Tally& tally) const {
  for (std::size_t type = 0; type < by_type_.size(); ++type) {
    const EntityType& described = description_.types[type];
    for (int field = Correction::existence; field < std::ssize(described.fields); ++field) {
      const CorrectionTally& corrected = by_type_[type][field - Correction::existence];
      if (corrected.count == 0) continue;
      CorrectedField key{described.name, field == Correction::teleport ? "(teleport)" : "(existence)"};
      if (field >= 0) key = {described.name, described.fields[field].name, unit_of_field(described.fields[field])};
      tally.corrections[key].merge(corrected);
    }
  }
}

}  // namespace fairshot::harness
