#pragma once

#include "fairshot/client.hpp"
#include "match/context.hpp"

namespace fairshot::detail {

/// Names what the server corrected: for the last update, and in total for each field.
class CorrectionLog {
 public:
  explicit CorrectionLog(const MatchContext& context);

  void start_update() { recent_.clear(); }
  /// `predicted` has no state if the client had predicted none for that tick.
  void add(EntityId id, const TypeInfo& type, Tick tick, Posed predicted, Posed server);
  void add_cancelled_spawn(EntityId id, const TypeInfo& type, Tick tick) {
    add({id, type.id, tick, Correction::existence, 1});
  }

  std::span<const Correction> recent() const { return recent_; }
  std::span<const CorrectionTotal> totals() const { return totals_; }

 private:
  void add(const Correction& correction);

  Vector<Correction> recent_;
  Vector<CorrectionTotal> totals_;  ///< In order of type and field.
};

}  // namespace fairshot::detail
