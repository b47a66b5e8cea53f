#include "channels/channel_sender.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// An unreliable message that has not begun to leave by then is old news.
constexpr double unreliable_life_s = 0.5;
constexpr double window_probe_s = 0.5;
/// So that empty messages fill a queue too.
constexpr std::size_t bookkeeping_bytes = 32;

}  // namespace

std::size_t ChannelSender::waiting_bytes() const {
  return static_cast<std::size_t>(bytes_.end() - bytes_.begin()) +
         bookkeeping_bytes * static_cast<std::size_t>(queued_.end() - queued_.begin());
}

bool ChannelSender::push(Bytes message, double now_s) {
  if (waiting_bytes() + message.size() > max_waiting_bytes(channel_)) return false;
  const auto count = static_cast<std::uint32_t>(fragment_count(message.size()));
  for (std::uint32_t index = 0; index < count; ++index) {
    const Bytes piece = message.first(std::min(message.size(), fragment_bytes));
    message = message.subspan(piece.size());
    const auto at = bytes_.append(piece.size());
    if (!piece.empty()) std::ranges::copy(piece, &bytes_[at]);
    queued_[queued_.append(1)] = {at, index, count - 1 - index, static_cast<std::uint8_t>(piece.size()), false, now_s};
  }
  return true;
}

void ChannelSender::drop_before(FragmentNumber number) {
  queued_.drop_before(number);
  bytes_.drop_before(is_empty() ? bytes_.end() : queued_[number].at);
}

void ChannelSender::rewind(double now_s) {
  if (channel_.reliable) {
    // The receiver holds the oldest, and the news that it has delivered it may have been lost. A repeat asks again.
    if (queued_.begin() < first_unsent_ && queued_[queued_.begin()].since_s < now_s - window_probe_s)
      queued_[queued_.begin()].has_arrived = false;
  } else {
    while (queued_.holds(first_unsent_) && queued_[first_unsent_].index == 0 &&
           queued_[first_unsent_].since_s < now_s - unreliable_life_s) {
      first_unsent_ += 1 + queued_[first_unsent_].later;
    }
    drop_before(first_unsent_);
  }
  cursor_ = queued_.begin();
}

std::optional<Fragment> ChannelSender::peek(const Due& due) {
  while (cursor_ < first_unsent_ && (queued_[cursor_].has_arrived || queued_[cursor_].since_s >= due.sent_before_s))
    ++cursor_;
  if (cursor_ == first_unsent_) {
    const bool is_in_window = !channel_.reliable || cursor_ < queued_.begin() + fragment_window(channel_);
    if (!due.includes_new || !queued_.holds(cursor_) || !is_in_window) return std::nullopt;
  }
  const Queued& next = queued_[cursor_];
  return Fragment{cursor_, next.index, next.later, next.size > 0 ? Bytes(&bytes_[next.at], next.size) : Bytes()};
}

void ChannelSender::note_sent(double now_s) {
  queued_[cursor_++].since_s = now_s;
  first_unsent_ = std::max(first_unsent_, cursor_);
}

bool ChannelSender::read_ack(BitReader& in) {
  FragmentNumber number = nearest_number(in.bits(32), queued_.begin());
  if (in.failed() || !channel_.reliable || number > first_unsent_) return false;
  if (number > queued_.begin()) drop_before(number);
  while (in.flag()) {
    const FragmentNumber first = number + in.small();
    number = first + 1 + in.small();
    if (in.failed() || number > first_unsent_) return false;
    for (FragmentNumber each = std::max(first, queued_.begin()); each < number; ++each)
      queued_[each].has_arrived = true;
  }
  return true;
}

std::optional<Error> ChannelSender::validate() const {
  FAIRSHOT_INVARIANT(queued_.begin() <= first_unsent_ && first_unsent_ <= queued_.end());
  FAIRSHOT_INVARIANT(!channel_.reliable || first_unsent_ <= queued_.begin() + fragment_window(channel_));
  FAIRSHOT_INVARIANT(waiting_bytes() <= 2 * max_waiting_bytes(channel_));
  return std::nullopt;
}

}  // namespace fairshot::detail
