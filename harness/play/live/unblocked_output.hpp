// Keeps whoever reads a live command's output from stopping its play.
#pragma once

#include <iosfwd>
#include <memory>

namespace fairshot::harness {

/// While it lives, a thread of its own writes a stream's lines, so that writing to the stream never waits or raises
/// SIGPIPE. A reader that falls far behind misses the oldest lines, and is told how many.
class UnblockedOutput {
 public:
  /// `descriptor` is where the stream's text goes. It may be closed.
  UnblockedOutput(std::ostream& stream, int descriptor);
  UnblockedOutput(const UnblockedOutput&) = delete;
  UnblockedOutput& operator=(const UnblockedOutput&) = delete;
  /// Gives the reader two seconds to take the rest. Leaves the stream failed if a file had no room for a line.
  ~UnblockedOutput();

 private:
  class Lines;

  std::ostream& stream_;
  std::unique_ptr<Lines> lines_;
  std::streambuf* original_;
};

}  // namespace fairshot::harness
