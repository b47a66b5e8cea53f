#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "fairshot/event_log.hpp"

namespace fairshot {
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

/// For this thread alone, so that the program's own handling of them is left as it is.
void block_signals_of_failed_writes() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

class LineWriter::Backlog {
 public:
  /// The thread's whole work. A line is one write, so that two streams into one pipe do not mix within lines.
  void write_until_finished(int descriptor, DropNotice notice) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return !lines_.empty() || finishing_; });
      if (lines_.empty()) break;
      const std::size_t dropped = std::exchange(dropped_lines_, 0);
      std::string line = dropped == 0 ? take_oldest() : "";
      lock.unlock();
      if (dropped != 0) {
        const std::string sentence = std::to_string(dropped) + " lines were dropped, as they were not read in time";
        line = notice != nullptr ? notice(dropped, sentence) : sentence + "\n";
      }
      const int error = write_whole(descriptor, line);
      lock.lock();
      out_of_room_ = out_of_room_ || error == ENOSPC || error == EDQUOT || error == EFBIG;
    }
    finished_ = true;
    changed_.notify_all();
  }

  void add(std::string line) {
    const std::lock_guard lock(mutex_);
    if (finishing_) return;
    bytes_ += lines_.emplace_back(std::move(line)).size();
    for (; bytes_ > max_backlog_bytes && lines_.size() > 1; ++dropped_lines_) take_oldest();
    changed_.notify_all();
  }

  bool finish() {
    std::unique_lock lock(mutex_);
    if (!std::exchange(finishing_, true)) {
      changed_.notify_all();
      changed_.wait_for(lock, std::chrono::seconds(2), [this] { return finished_; });
    }
    return !out_of_room_;
  }

 private:
  std::string take_oldest() {
    std::string line = std::move(lines_.front());
    lines_.pop_front();
    bytes_ -= line.size();
    return line;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> lines_;
  std::size_t bytes_ = 0, dropped_lines_ = 0;
  bool finishing_ = false, finished_ = false, out_of_room_ = false;
};

LineWriter::LineWriter(int descriptor, DropNotice notice) : backlog_(std::make_shared<Backlog>()) {
  // A copy, since the number of a closed descriptor would go to the next socket that is opened.
  const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::thread([backlog = backlog_, own, notice] {
    block_signals_of_failed_writes();
    backlog->write_until_finished(own, notice);
    if (own >= 0) close(own);
  }).detach();
}

void LineWriter::write(std::string line) { backlog_->add(std::move(line)); }
bool LineWriter::finish() { return backlog_->finish(); }

}  // namespace fairshot
