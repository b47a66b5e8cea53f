#include "channels/channel_budget.hpp"

namespace fairshot::detail {
namespace {

constexpr double first_bytes_per_s = 40'000, slowest_bytes_per_s = 1000;
/// Loss without a queue may be chance, so it cuts no further than this.
constexpr double lossy_bytes_per_s = 12'000;
constexpr double burst_of_s = 0.04;
constexpr std::size_t remembered_parcels = 1024;

constexpr double review_s = 0.1, idle_s = 1;
/// After this long below the rate, what the game's own packets lose is not the channels' doing.
constexpr double lull_s = 0.5;
constexpr int receipts_per_review = 4;
constexpr double tolerated_queue_s = 0.02, tolerated_loss = 0.15;
/// For each round trip. The slow one holds for some seconds after the capacity was found.
constexpr double fast_growth = 1.4, slow_growth = 1.06, wary_s = 4;
/// A queue that outlasts this at the slowest rate is the route's own delay.
constexpr double new_route_s = 3;
constexpr double unknown_round_trip_s = 0.3;

}  // namespace

ChannelBudget::ChannelBudget(double max_bytes_per_s, Memory memory)
    : max_bytes_per_s_(max_bytes_per_s), bytes_per_s_(std::min(first_bytes_per_s, max_bytes_per_s)), sent_(memory) {}

double ChannelBudget::allowance_bytes(double now_s, const PathState& path) {
  if (now_s - held_back_at_s_ > lull_s) base_loss_ = path.loss;
  const double round_trip_s = heard_.at_s > -never ? round_trip_s_.mean() : unknown_round_trip_s;
  const bool is_unheard = unheard_bytes_ > bytes_per_s_ * (round_trip_s + 0.3) + 4 * max_packet_bytes;
  // The other half of a limit is for snapshots or inputs.
  const double rate = std::min(is_unheard ? slowest_bytes_per_s : bytes_per_s_, path.limit_bytes_per_s / 2);
  const double elapsed_s = std::clamp(now_s - std::exchange(allowed_at_s_, now_s), 0.0, idle_s);
  allowance_bytes_ = std::min(allowance_bytes_ + rate * elapsed_s, std::max(rate * burst_of_s, 400.0));
  return allowance_bytes_;
}

std::uint32_t ChannelBudget::note_sent(double now_s, std::size_t bytes, bool is_held_back) {
  sent_.resize(remembered_parcels);
  if (is_held_back) held_back_at_s_ = now_s;
  allowance_bytes_ -= static_cast<double>(bytes);
  unheard_bytes_ += static_cast<double>(bytes);
  total_bytes_ += static_cast<std::uint32_t>(bytes);
  sent_[ring_place(++sequence_, sent_.size())] = {now_s, is_held_back ? bytes_per_s_ : 0, total_bytes_};
  return sequence_;
}

double ChannelBudget::repeat_after_s() const {
  const double timeout_s =
      heard_.at_s > -never ? std::max(round_trip_s_.mean(), heard_.round_trip_s) + 2 * round_trip_s_.deviation() + 0.05
                           : unknown_round_trip_s + 0.05;
  // On a lossy path, waiting to hear of each loss would cost a round trip every time.
  const bool is_lossy = base_loss_ > 0.02 || arrived_bytes_ < 0.95 * offered_bytes_;
  return is_lossy ? timeout_s / 3 : timeout_s;
}

// A peer that lies here can be sent no more than the description's rate.
bool ChannelBudget::note_receipt(const Receipt& receipt, double now_s) {
  if (static_cast<std::int32_t>(receipt.sequence - heard_.receipt.sequence) <= 0) return true;
  const auto age = static_cast<std::int32_t>(sequence_ - receipt.sequence);
  if (age < 0) return false;
  if (static_cast<std::size_t>(age) >= sent_.size()) return true;
  const Sent& sent = sent_[ring_place(receipt.sequence, sent_.size())];
  const double at_s = std::max(now_s - receipt.held_ms / 1000.0, sent.at_s), round_trip_s = at_s - sent.at_s;
  if (heard_.at_s > -never) fall_s_.add(std::clamp(heard_.round_trip_s - round_trip_s, 0.0, 0.1));
  round_trip_s_.add(now_s - sent.at_s);
  unheard_bytes_ = 0;
  const bool follows_idle = sent.at_s - heard_.sent.at_s > idle_s;
  heard_ = {sent, receipt, at_s, round_trip_s};
  if (follows_idle) {
    period_start_ = heard_;
    period_ = {};
    base_round_trip_s_ = never;
    offered_bytes_ = arrived_bytes_ = arrival_s_ = last_queue_s_ = 0;
    calm_at_s_ = at_s;
  }
  period_ = {period_.count + 1, std::min(period_.least_s, round_trip_s), period_.sum_s + round_trip_s};
  // Only the least of several round trips tells a queue from jitter.
  if (at_s - period_start_.at_s >= review_s && period_.count >= receipts_per_review) end_period();
  return true;
}

void ChannelBudget::end_period() {
  constexpr double kept = 0.8;
  const std::uint32_t offered = heard_.sent.total_bytes - period_start_.sent.total_bytes;
  offered_bytes_ = kept * offered_bytes_ + offered;
  arrived_bytes_ = kept * arrived_bytes_ + std::min(heard_.receipt.bytes - period_start_.receipt.bytes, offered);
  arrival_s_ = kept * arrival_s_ + heard_.at_s - period_start_.at_s;
  period_start_ = heard_;
  const Period ended = std::exchange(period_, {});
  if (bytes_per_s_ <= slowest_bytes_per_s && heard_.at_s - calm_at_s_ > new_route_s) base_round_trip_s_ = never;
  base_round_trip_s_ = std::min(base_round_trip_s_, ended.sum_s / ended.count);
  adjust_rate(ended.least_s - base_round_trip_s_);
  bytes_per_s_ = std::clamp(bytes_per_s_, slowest_bytes_per_s, max_bytes_per_s_);
}

void ChannelBudget::adjust_rate(double queue_s) {
  const double former_queue_s = std::exchange(last_queue_s_, queue_s);
  const double loss = 1 - arrived_bytes_ / offered_bytes_;
  if (queue_s > tolerated_queue_s + 3 * fall_s_.mean()) {
    troubled_at_s_ = heard_.at_s;
    // What gets through a queue is the capacity, apart from what is lost by chance.
    const double passed_bytes_per_s = arrived_bytes_ / arrival_s_ / std::max(1 - base_loss_, 0.2);
    if (queue_s > former_queue_s - 0.002)
      bytes_per_s_ = std::clamp(passed_bytes_per_s * (0.9 - queue_s), 0.4 * bytes_per_s_, 0.95 * bytes_per_s_);
    return;
  }
  calm_at_s_ = heard_.at_s;
  if (heard_.sent.bytes_per_s == 0) return;
  if (heard_.sent.bytes_per_s <= lossy_bytes_per_s) base_loss_ = loss;
  // A queue that is too short to show as delay overflows instead.
  if (loss > base_loss_ + tolerated_loss) {
    bytes_per_s_ = std::min(bytes_per_s_, std::max(0.8 * heard_.sent.bytes_per_s, lossy_bytes_per_s));
  } else if (heard_.sent.at_s > troubled_at_s_) {
    const double growth = heard_.at_s - troubled_at_s_ > wary_s ? fast_growth : slow_growth;
    bytes_per_s_ = std::max(bytes_per_s_, heard_.sent.bytes_per_s * growth);
  }
}

}  // namespace fairshot::detail
