#pragma once

#include <functional>

#include "play/match/observer.hpp"

namespace fairshot::testing {

/// Passes on each scored round's row.
class RowObserver final : public harness::MatchObserver {
 public:
  explicit RowObserver(std::function<void(const harness::ShotRow&)> take) : take_(std::move(take)) {}
  void round_scored(const harness::RoundRecord& /*round*/, const harness::ShotRow& verdict) override { take_(verdict); }

 private:
  std::function<void(const harness::ShotRow&)> take_;
};

}  // namespace fairshot::testing
