#include "play/recording/readings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fairshot::harness {
namespace {

std::string field_words(const Field& field, const std::byte* state);

std::string item_words(const Field& list, const std::byte* state, std::size_t index) {
  std::vector<std::string> members;
  members.reserve(list.item_fields.size());
  for (const Field& member : list.item_fields) {
    members.push_back(member.name + (member.name.empty() ? "" : " ") +
                      field_words(member, state + list.item_offset(index)));
  }
  return fmt::format("{}", fmt::join(members, ", "));
}

std::string field_words(const Field& field, const std::byte* state) {
  if (field.items.is_text) {
    std::string text(reinterpret_cast<const char*>(state + field.item_offset(0)), field.item_count(state));
    std::ranges::replace_if(
        text, [](unsigned char each) { return each < ' '; }, ' ');
    return '"' + text + '"';
  }
  std::vector<std::string> parts;
  if (field.has_items()) {
    for (std::size_t i = 0; i < field.item_count(state); ++i) parts.push_back(item_words(field, state, i));
    return fmt::format("[{}]", fmt::join(parts, "; "));
  }
  for (std::size_t i = 0; i < field.count; ++i) {
    parts.push_back(with_scalar_type(field.scalar, [&](auto value) {
      std::memcpy(&value, state + field.offset + i * sizeof value, sizeof value);
      return fmt::format("{}", +value);
    }));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace

std::vector<std::string> state_lines(const Record& record, const void* state) {
  const auto* bytes = static_cast<const std::byte*>(state);
  std::vector<std::string> lines;
  for (const Field& field : record.fields) {
    if (field.item_fields.size() < 2 || field.item_count(state) == 0) {
      lines.push_back(field.name + ": " + field_words(field, bytes));
      continue;
    }
    for (std::size_t i = 0; i < field.item_count(state); ++i)
      lines.push_back(fmt::format("{}[{}]: {}", field.name, i, item_words(field, bytes, i)));
  }
  return lines;
}

std::vector<Reading> ReadingLog::changes(const RecordedMatch& match, Tick tick, std::span<const EntityView> entities) {
  std::vector<Reading> changed;
  for (const EntityView& entity : entities) {
    if (match.types[entity.type].roles.has_position()) continue;
    const EntityType& type = match.description.types[entity.type];
    const int client = match.client_in(entity.owner);
    Reading now{
        tick, entity.id,
        client == no_player ? type.name + ", of the server" : fmt::format("{}, of client {}", type.name, client),
        state_lines(type, entity.state)};
    Reading& last = last_[entity.id];
    if (now.title != last.title || now.lines != last.lines) changed.push_back(now);
    last = std::move(now);
  }
  std::erase_if(last_, [&](const auto& each) {
    if (each.second.tick != tick) changed.push_back({tick, each.first});
    return each.second.tick != tick;
  });
  return changed;
}

}  // namespace fairshot::harness
