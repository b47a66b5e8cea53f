// A game's structs as its description shows them.
#pragma once

#include "fairshot/description.hpp"

namespace fairshot::harness {

using StateCopy = std::vector<std::byte>;

StateCopy copy_state(const Record& record, const void* state);

/// Bytes of a struct that no field describes, within one 4-byte word: padding, or a member.
struct Gap {
  std::size_t begin = 0, end = 0;

  bool differs(const void* a, const void* b) const;
  void copy(const void* from, void* to) const;
  /// Nothing is aligned to more than 8 bytes, so padding never starts at a multiple of 8.
  bool is_surely_member() const { return begin % 8 == 0; }
  /// "bytes 44 to 47, after the field 'alive'"
  std::string text(const Record& record) const;
};
std::vector<Gap> gaps_in(const Record& record);
/// A field's bytes.
Gap extent_of(const Field& field);

/// Something about one field, in words.
struct FieldRemark {
  std::string field, text;
};

/// The first described number that differs in any bit. Fields for an audience narrower than `narrowest` are left out.
std::optional<FieldRemark> state_difference(const Record& record, const void* a, const void* b, Audience narrowest);

/// What the wire would not carry as it is. The second of a pair is the kind of finding.
std::vector<std::pair<FieldRemark, const char*>> bad_values(const Record& record, const void* state);

}  // namespace fairshot::harness
