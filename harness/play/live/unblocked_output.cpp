#include "play/live/unblocked_output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <ostream>
#include <thread>
#include <utility>

namespace fairshot::harness {
namespace {

/// Waits as long as it takes. Gives 0, or the system's error.
int write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd watched{descriptor, POLLOUT};
      poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

class UnblockedOutput::Backlog final : public std::streambuf {
 public:
  /// The thread's whole work. A line is one write, so that two streams into one pipe do not mix within lines.
  void write_until_finished(int descriptor) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return !lines_.empty() || finishing_; });
      if (lines_.empty()) break;
      const std::string line =
          dropped_lines_ == 0
              ? take_oldest()
              : fmt::format("{} lines were dropped, as they were not read in time\n", std::exchange(dropped_lines_, 0));
      lock.unlock();
      const int error = write_whole(descriptor, line);
      lock.lock();
      out_of_room_ = out_of_room_ || error == ENOSPC || error == EDQUOT || error == EFBIG;
    }
    finished_ = true;
    changed_.notify_all();
  }

  /// False if a file had no room for a line.
  bool finish() {
    std::unique_lock lock(mutex_);
    if (!partial_line_.empty()) queue_line();
    finishing_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::seconds(2), [this] { return finished_; });
    return !out_of_room_;
  }

 protected:
  int_type overflow(int_type letter) override {
    const std::lock_guard lock(mutex_);
    partial_line_ += traits_type::to_char_type(letter);
    if (letter == '\n') queue_line();
    return letter;
  }

 private:
  void queue_line() {
    bytes_ += lines_.emplace_back(std::exchange(partial_line_, {})).size();
    for (; bytes_ > max_backlog_bytes && lines_.size() > 1; ++dropped_lines_) take_oldest();
    changed_.notify_all();
  }

  std::string take_oldest() {
    std::string line = std::move(lines_.front());
    lines_.pop_front();
    bytes_ -= line.size();
    return line;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string partial_line_;
  std::deque<std::string> lines_;
  std::size_t bytes_ = 0, dropped_lines_ = 0;
  bool finishing_ = false, finished_ = false, out_of_room_ = false;
};

UnblockedOutput::UnblockedOutput(std::ostream& stream, int descriptor)
    : stream_(stream), backlog_(std::make_shared<Backlog>()) {
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  // A copy, since the number of a closed descriptor would go to the next socket that is opened.
  const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::thread([backlog = backlog_, own] {
    backlog->write_until_finished(own);
    if (own >= 0) close(own);
  }).detach();
  original_ = stream.flush().rdbuf(backlog_.get());
}

UnblockedOutput::~UnblockedOutput() {
  stream_.rdbuf(original_);
  if (!backlog_->finish()) stream_.setstate(std::ios::badbit);
}

}  // namespace fairshot::harness
