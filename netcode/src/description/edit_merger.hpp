#pragma once

#include "fairshot/description.hpp"

namespace fairshot::detail {

enum class EditKind : std::uint8_t {
  /// Each changed field moves as its `Blend` says: a flag is replaced, and a count or a real is added to. A text or a
  /// list is replaced as a whole.
  relative,
  teleport,  ///< The position and each changed field are replaced, but a count only if it was set to its initial value.
  ///< If it revives the entity, the whole state is replaced.
};

/// Repeats an edit that is known only by the states before and after it, on a state that resimulation has changed.
class EditMerger {
 public:
  explicit EditMerger(const Record& record);

  /// Where `state` equals `before`, the result is exactly `after`.
  void repeat(EditKind kind, const void* before, const void* after, void* state) const;

 private:
  /// Bytes that no field describes, within one aligned word.
  struct Gap {
    std::uint16_t offset, bytes;
  };

  const Record& record_;
  RoleReader roles_;
  std::vector<Gap> gaps_;
};

}  // namespace fairshot::detail
