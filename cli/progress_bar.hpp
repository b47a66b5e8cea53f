#pragma once

#include <string>

namespace fairshot::cli {

/// One line on standard error that is drawn over, and gone at the end. It shows nothing unless that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share, double elapsed_s, const std::string& note) const;

 private:
  bool is_terminal_;
};

}  // namespace fairshot::cli
