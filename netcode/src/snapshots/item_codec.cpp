#include "snapshots/item_codec.hpp"

namespace fairshot::detail {
namespace {

/// Whether each item starts with a flag that it has changed. An item of one part has that part's flag.
bool flags_items(const Quantiser& item) { return item.groups().size() + item.containers().size() > 1; }

/// Writes whether they differ, and returns it.
bool flag_change(BitWriter& out, const Lane* lanes, const Lane* baseline, std::size_t count) {
  const bool differs = !std::equal(lanes, lanes + count, baseline);
  out.flag(differs);
  return differs;
}

void write_item(BitWriter& out, const Quantiser& item, const Lane* lanes, const Lane* baseline) {
  if (flags_items(item) && !flag_change(out, lanes, baseline, item.lane_count())) return;
  for (const LaneGroup& group : item.groups())
    out.differences(lanes + group.first, baseline + group.first, group.count);
  write_containers(out, item, lanes, baseline);
}

void read_item(BitReader& in, const Quantiser& item, Lane* lanes) {
  if (flags_items(item) && !in.flag()) return;
  for (const LaneGroup& group : item.groups()) in.differences(lanes + group.first, group.count);
  read_containers(in, item, lanes);
}

std::size_t max_item_bits(const Quantiser& item) {
  std::size_t bits = (flags_items(item) ? 1 : 0) + max_container_bits(item);
  for (const LaneGroup& group : item.groups())
    bits += BitWriter::max_differences_bits(group.difference_bits, group.count);
  return bits;
}

}  // namespace

void write_containers(BitWriter& out, const Quantiser& quantiser, const Lane* lanes, const Lane* baseline) {
  for (const ItemLanes& container : quantiser.containers()) {
    if (!flag_change(out, lanes + container.first, baseline + container.first, container.count())) continue;
    const auto count = static_cast<std::uint32_t>(lanes[container.first]);
    out.small(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = container.item_at(i);
      if (container.field->items.is_text) {
        out.bits(load<std::uint8_t>(lanes + at, i), 8);
      } else {
        write_item(out, container.item, lanes + at, baseline + at);
      }
    }
  }
}

void read_containers(BitReader& in, const Quantiser& quantiser, Lane* lanes) {
  for (const ItemLanes& container : quantiser.containers()) {
    if (!in.flag()) continue;
    std::uint32_t count = in.small();
    if (count > container.field->items.capacity) count = in.fail();
    lanes[container.first] = static_cast<Lane>(count);
    // A text's items have no lanes of their own, so all of it is cleared.
    std::fill(lanes + container.item_at(count), lanes + container.first + container.count(), 0);
    for (std::size_t i = 0; i < count; ++i) {
      Lane* const item = lanes + container.item_at(i);
      if (container.field->items.is_text) {
        store(item, i, static_cast<std::uint8_t>(in.bits(8)));
      } else {
        read_item(in, container.item, item);
      }
    }
  }
}

std::size_t max_container_bits(const Quantiser& quantiser) {
  std::size_t bits = 0;
  for (const ItemLanes& container : quantiser.containers()) {
    const ItemLayout& items = container.field->items;
    bits += 1 + BitWriter::small_bits(items.capacity) +
            items.capacity * (items.is_text ? 8 : max_item_bits(container.item));
  }
  return bits;
}

}  // namespace fairshot::detail
