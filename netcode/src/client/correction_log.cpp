#include "client/correction_log.hpp"

#include "description/scalars.hpp"

namespace fairshot::detail {
namespace {

double gap_of(const Field& field, std::uint32_t at, const void* a, const void* b) {
  if (field.blend == Blend::rotation) {
    const Quat turn = load<Quat>(a, at) * inverse(load<Quat>(b, at));
    return 2 * std::atan2(length(Vec3f{turn.x, turn.y, turn.z}), std::abs(turn.w));
  }
  if (is_real(field.scalar)) {
    const double gap = read_real(a, at, field.scalar) - read_real(b, at, field.scalar);
    return field.blend == Blend::angle ? wrapped_angle(gap) : gap;
  }
  const auto [low, high] = std::minmax({read_integer(a, at, field.scalar), read_integer(b, at, field.scalar)});
  const std::uint64_t gap = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  return static_cast<double>(field.scalar == Scalar::entity ? std::min<std::uint64_t>(gap, 1) : gap);
}

double size_of_difference(const Field& field, const void* a, const void* b) {
  if (field.has_items()) return 1;
  double square = 0;
  for_each_value(field, [&](std::uint32_t at) { square += std::pow(gap_of(field, at, a, b), 2); });
  return std::sqrt(square);
}

}  // namespace

CorrectionLog::CorrectionLog(const MatchContext& context)
    : recent_(with_room<Correction>(128, context.memory)), totals_(context.memory) {
  std::size_t count = 0;
  for (const TypeInfo& type : context.types) count += type.type.fields.size() + 2;
  totals_.reserve(count);
}

void CorrectionLog::add(const Correction& correction) {
  recent_.push_back(correction);
  const auto order = [](const auto& each) { return std::pair(each.type, each.field); };
  auto total = std::ranges::lower_bound(totals_, order(correction), {}, order);
  if (total == totals_.end() || order(*total) != order(correction))
    total = totals_.insert(total, {correction.type, correction.field});
  ++total->count;
  total->mean_size += (correction.size - total->mean_size) / static_cast<double>(total->count);
  total->largest_size = std::max(total->largest_size, correction.size);
}

void CorrectionLog::add(EntityId id, const TypeInfo& type, Tick tick, Posed predicted, Posed server) {
  if (predicted.state == nullptr) return add({id, type.id, tick, Correction::existence, 1});
  if (predicted.teleports != server.teleports) add({id, type.id, tick, Correction::teleport, 1});
  AnyState own_scratch, server_scratch;
  const void *own = type.underived(predicted.state, &own_scratch),
             *right = type.underived(server.state, &server_scratch);
  // Between an attached state and a free one, only the world poses can be compared.
  if (type.attachment.parent(own) != type.attachment.parent(right)) own = predicted.state, right = server.state;
  for (const Field& field : type.type.fields) {
    if (field.audience == Audience::server || same_field(field, own, right)) continue;
    add({id, type.id, tick, static_cast<int>(&field - type.type.fields.data()), size_of_difference(field, own, right)});
  }
}

}  // namespace fairshot::detail
