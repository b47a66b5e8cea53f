#include "progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace fairshot::cli {

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (is_terminal_) std::cerr << "\r\x1b[K";
}

void ProgressBar::show(double share, double elapsed_s, const std::string& note) const {
  if (!is_terminal_) return;
  constexpr int cells = 30;
  share = std::clamp(share, 0.0, 1.0);
  std::string line = fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(static_cast<std::size_t>(share * cells), '#'),
                                 cells, std::floor(share * 100), note);
  if (elapsed_s > 1 && share > 0) line += fmt::format(", {:.0f} s left", std::ceil(elapsed_s * (1 - share) / share));
  // A line that wraps could not be drawn over.
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) line = line.substr(0, window.ws_col - 1);
  std::cerr << "\r" + line + "\x1b[K";
}

}  // namespace fairshot::cli
