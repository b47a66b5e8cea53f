// Each line of `main` must fail to compile, with the library's own message.
#include "fairshot/description.hpp"

struct Metres {
  operator float() const { return 0; }
};
struct Heading : fairshot::Vec3f {};

template <typename Member>
void describe() {
  struct State {
    Member member;
  };
  fairshot::field("member", &State::member);
}

int main() {
  describe<int*>();
  describe<const char*>();
  describe<std::string>();
  describe<Metres>();
  describe<Heading>();
  describe<long double>();
  describe<fairshot::Vec3<long double>>();
  describe<std::array<int*, 2>>();
  describe<std::array<int, 0>>();
  describe<std::array<bool, 65'537>>();
}
