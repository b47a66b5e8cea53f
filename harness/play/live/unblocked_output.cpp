#include "play/live/unblocked_output.hpp"

#include <csignal>
#include <mutex>
#include <ostream>
#include <utility>

#include "fairshot/event_log.hpp"

namespace fairshot::harness {

class UnblockedOutput::Lines final : public std::streambuf {
 public:
  explicit Lines(int descriptor) : writer_(descriptor) {}

  bool finish() {
    if (!partial_line_.empty()) writer_.write(std::move(partial_line_));
    return writer_.finish();
  }

 protected:
  int_type overflow(int_type letter) override {
    const std::lock_guard lock(mutex_);
    partial_line_ += traits_type::to_char_type(letter);
    if (letter == '\n') writer_.write(std::exchange(partial_line_, {}));
    return letter;
  }

 private:
  std::mutex mutex_;
  std::string partial_line_;
  LineWriter writer_;
};

UnblockedOutput::UnblockedOutput(std::ostream& stream, int descriptor)
    : stream_(stream), lines_(std::make_unique<Lines>(descriptor)), original_(stream.flush().rdbuf(lines_.get())) {
  // Also for what the command writes after this.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

UnblockedOutput::~UnblockedOutput() {
  stream_.rdbuf(original_);
  if (!lines_->finish()) stream_.setstate(std::ios::badbit);
}

}  // namespace fairshot::harness
