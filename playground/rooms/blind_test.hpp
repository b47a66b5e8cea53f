// Short rounds under two hidden policies, A and B in turn, and then the question of which felt better.
#pragma once

#include "fairshot/token.hpp"
#include "protocol/requests.hpp"

namespace fairshot::playground {

class BlindTest {
 public:
  explicit BlindTest(const BlindRequest& request) : request_(request) {
    if (random_key().bytes[0] % 2 == 1) std::swap(request_.policies[0], request_.policies[1]);
  }

  /// Of the round in play.
  Policy policy() const { return request_.policies[side()]; }
  std::string label() const { return side() == 0 ? "A" : "B"; }
  double round_s() const { return request_.round_s; }
  bool is_asking() const { return is_asking_; }

  void end_round() {
    is_asking_ = round_ == request_.rounds;
    if (!is_asking_) ++round_;
  }

  /// Only with a `choice` does it tell the policies.
  Json message(const std::string& choice = "") const {
    const auto name = [&](std::size_t which) { return choice.empty() ? "" : policy_name(request_.policies[which]); };
    return {{"type", "blind"},
            {"stage", !choice.empty() ? "told"
                      : is_asking_    ? "asking"
                                      : "playing"},
            {"round", round_},
            {"rounds", request_.rounds},
            {"label", is_asking_ ? "" : label()},
            {"a", name(0)},
            {"b", name(1)},
            {"choice", choice}};
  }

 private:
  std::size_t side() const { return (round_ - 1) % 2; }

  BlindRequest request_;
  int round_ = 1;
  bool is_asking_ = false;
};

}  // namespace fairshot::playground
