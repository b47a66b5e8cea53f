#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace fairshot::harness {

/// Owns a file or a socket of the system's.
class Descriptor {
 public:
  /// Takes what a system call returned. Throws with `failure` and the system's cause if that failed.
  Descriptor(int number, const std::string& failure) : number_(number) {
    if (number < 0) throw std::system_error(errno, std::generic_category(), failure);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace fairshot::harness
