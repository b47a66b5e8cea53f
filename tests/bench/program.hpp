#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fairshot::bench {

/// A program of this build, running beside the benchmark. If it has not finished, it is killed with the object.
class Program {
 public:
  /// `command[0]` is a path below the build folder, such as "bin/fairshot", or an absolute one. Standard error is
  /// discarded.
  explicit Program(std::vector<std::string> command);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// The next line of its output, which is empty at the end.
  std::string read_line();
  /// The most memory that it has held so far, or nothing once it has ended. What `wait4` gives would count this
  /// process's memory too.
  std::optional<double> peak_mb() const;
  void interrupt() const;

  struct Outcome {
    bool succeeded = false;
    std::string output;
    double real_s = 0, cpu_s = 0;
  };
  /// Waits for it to end.
  Outcome finish();

 private:
  pid_t id_ = 0;
  std::FILE* output_ = nullptr;
  double start_s_;
};

/// A new folder in the build folder, which is removed with the object.
struct WorkFolder {
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const std::filesystem::path path;
};

}  // namespace fairshot::bench
