#include "bench/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>

namespace fairshot::bench {
namespace {

std::filesystem::path build_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../.."; }

double steady_s() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

double seconds_of(timeval time) { return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6; }

}  // namespace

Program::Program(std::vector<std::string> command) : start_s_(steady_s()) {
  command[0] = (build_folder() / command[0]).lexically_normal();
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), command[0] + ", which scripts/bench builds");
  }
  output_ = fdopen(ends[0], "r");
}

Program::~Program() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  std::fclose(output_);
}

std::string Program::read_line() {
  std::array<char, 4096> line{};
  return std::fgets(line.data(), line.size(), output_) != nullptr ? line.data() : "";
}

std::optional<double> Program::peak_mb() const {
  std::ifstream status("/proc/" + std::to_string(id_) + "/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kib = 0;
  if (!(status >> kib)) return std::nullopt;
  return kib * 1024 / 1e6;
}

void Program::interrupt() const {
  if (id_ != 0) kill(id_, SIGTERM);
}

Program::Outcome Program::finish() {
  std::string output;
  for (std::string line; !(line = read_line()).empty();) output += line;
  int status = -1;
  rusage usage{};
  wait4(id_, &status, 0, &usage);
  id_ = 0;
  return {status == 0, output, steady_s() - start_s_, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
}

WorkFolder::WorkFolder() : path(build_folder() / ("bench-" + std::to_string(getpid()))) { create_directory(path); }
WorkFolder::~WorkFolder() { remove_all(path); }

}  // namespace fairshot::bench
