#include "score/logs/packed_rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace fairshot::harness {
namespace {

constexpr std::size_t max_varint_bytes = 10;
constexpr std::size_t max_packed_row_bytes =
    max_varint_bytes * (5 + std::size_t{LoggedFacts::name_count} + LoggedFacts::number_count);
/// A number that is a whole count of these parts, as most typed ones are, is packed as that count.
constexpr double decimal_parts = 10'000;

void put_varint(std::uint8_t*& to, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<std::uint8_t>(value | 0x80);
  *to++ = static_cast<std::uint8_t>(value);
}

std::uint64_t take_varint(const std::uint8_t*& from) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = *from++;
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

void put_number(std::uint8_t*& to, double value) {
  const auto parts = static_cast<std::uint64_t>(std::llrint(std::min(value, 1e9) * decimal_parts));
  if (static_cast<double>(parts) / decimal_parts == value) return put_varint(to, parts + 1);
  put_varint(to, 0);
  std::memcpy(to, &value, sizeof value);
  to += sizeof value;
}

double take_number(const std::uint8_t*& from) {
  if (const std::uint64_t parts = take_varint(from); parts != 0) return static_cast<double>(parts - 1) / decimal_parts;
  double value = 0;
  std::memcpy(&value, from, sizeof value);
  from += sizeof value;
  return value;
}

}  // namespace

PackedRows::Place PackedRows::add(const LoggedRow& row, Place previous) {
  if (end_ + max_packed_row_bytes >= blocks_.size() * block_bytes) {
    end_ = std::max<Place>(end_, blocks_.size() * block_bytes);
    blocks_.emplace_back(block_bytes);
  }
  const LoggedFacts& facts = row.facts;
  std::uint64_t given = 0, flags = 0, bit = 1;
  for (std::size_t i = 0; i < facts.numbers.size(); ++i, bit *= 2) given |= facts.numbers[i] >= 0 ? bit : 0;
  for (std::size_t i = 0; i < facts.names.size(); ++i, bit *= 2) given |= facts.names[i] != 0 ? bit : 0;
  for (std::size_t i = 0; i < facts.flags.size(); ++i) flags |= static_cast<std::uint64_t>(facts.flags[i] + 1) << 2 * i;

  const Place place = end_;
  std::uint8_t* const start = &blocks_.back()[place % block_bytes];
  std::uint8_t* to = start;
  for (const std::uint64_t value : {row.round, place - previous, row.line, given, flags}) put_varint(to, value);
  for (const double number : facts.numbers) {
    if (number >= 0) put_number(to, number);
  }
  for (const std::uint32_t name : facts.names) {
    if (name != 0) put_varint(to, name);
  }
  end_ += static_cast<Place>(to - start);
  return place;
}

LoggedRow PackedRows::row(Place place) const {
  const std::uint8_t* from = bytes_at(place);
  LoggedRow row{.round = take_varint(from)};
  take_varint(from);
  row.line = take_varint(from);
  std::uint64_t given = take_varint(from), flags = take_varint(from);
  for (double& number : row.facts.numbers) {
    number = (given & 1) != 0 ? take_number(from) : -1;
    given >>= 1;
  }
  for (std::uint32_t& name : row.facts.names) {
    name = (given & 1) != 0 ? static_cast<std::uint32_t>(take_varint(from)) : 0;
    given >>= 1;
  }
  for (std::int8_t& flag : row.facts.flags) {
    flag = static_cast<std::int8_t>(static_cast<int>(flags & 3) - 1);
    flags >>= 2;
  }
  return row;
}

std::vector<PackedRows::Place> PackedRows::by_round(Place last, std::size_t count) const {
  constexpr Place place_mask = (Place{1} << place_bits) - 1;
  // While they are sorted, places carry their round's low bits above them, so that few comparisons need the rows.
  std::vector<Place> places(count);
  bool in_order = true;
  for (Place place = last, later_round = UINT64_MAX; count > 0;) {
    const std::uint8_t* from = bytes_at(place);
    const std::uint64_t round = take_varint(from);
    in_order = in_order && round <= later_round;
    later_round = round;
    places[--count] = round << place_bits | place;
    place -= take_varint(from);
  }
  const auto round_and_place = [&](Place keyed) {
    const std::uint8_t* from = bytes_at(keyed & place_mask);
    return std::pair(take_varint(from), keyed);
  };
  const auto is_before = [&](Place a, Place b) {
    return (a ^ b) > place_mask ? a < b : round_and_place(a) < round_and_place(b);
  };
  if (!in_order) std::ranges::sort(places, is_before);
  for (Place& place : places) place &= place_mask;
  return places;
}

}  // namespace fairshot::harness
