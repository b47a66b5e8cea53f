#include "score/logs/name_table.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "messages/text.hpp"

namespace fairshot::harness {

NameTable::Id NameTable::id_of(std::string_view text) {
  if (const Id known = find(text); known != 0 || text.empty()) return known;
  std::string valid = valid_utf8(text);
  if (const Id known = find(valid); known != 0) return known;
  const auto id = static_cast<Id>(texts_.size());
  ids_.emplace(texts_.emplace_back(std::move(valid)), id);
  return id;
}

NameTable::Id NameTable::find(std::string_view text) const {
  const auto known = ids_.find(text);
  return known == ids_.end() ? 0 : known->second;
}

std::optional<std::pair<std::string_view, std::string_view>> NameTable::lookalikes() const {
  std::unordered_map<std::string, std::string_view> by_lower_case;
  for (const std::string& text : texts_) {
    std::string lower = boost::to_lower_copy(text, std::locale::classic());
    if (lower == text) continue;
    if (const Id twin = find(lower); twin != 0) return {{text, texts_[twin]}};
    const auto [earlier, is_new] = by_lower_case.emplace(std::move(lower), text);
    if (!is_new) return {{earlier->second, text}};
  }
  return std::nullopt;
}

}  // namespace fairshot::harness
