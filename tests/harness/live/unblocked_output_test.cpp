#include "play/live/unblocked_output.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <array>
#include <sstream>

#include "common/descriptor.hpp"

namespace fairshot::harness {
namespace {

std::pair<Descriptor, Descriptor> reading_and_writing_ends() {
  std::array<int, 2> ends{-1, -1};
  EXPECT_EQ(pipe(ends.data()), 0);
  return {Descriptor(ends[0], "pipe"), Descriptor(ends[1], "pipe")};
}

TEST(UnblockedOutput, AReaderThatStalledGetsTheNewestLinesAndTheCountOfThoseThatItMissed) {
  for (const int flags : {0, O_NONBLOCK}) {
    const auto [reading, writing] = reading_and_writing_ends();
    fcntl(writing.get(), F_SETFL, flags);
    std::ostringstream stream;
    const UnblockedOutput output(stream, writing.get());
    constexpr int count = 2000;
    const std::string filler(1000, 'x');
    for (int line = 0; line < count; ++line) stream << line << ' ' << filler << '\n';
    stream << "end\n";

    std::string text;
    for (std::array<char, 4096> chunk{}; !text.ends_with("end\n");) {
      const ssize_t size = read(reading.get(), chunk.data(), chunk.size());
      ASSERT_GT(size, 0);
      text.append(chunk.data(), size);
    }
    EXPECT_LT(text.size(), count * filler.size());
    std::istringstream lines(text);
    int next = 0, number = 0;
    for (std::string rest; lines >> number && std::getline(lines, rest);) {
      if (rest.starts_with(" lines were dropped")) {
        next += number;
      } else {
        ASSERT_EQ(number, next++);
        ASSERT_EQ(rest, ' ' + filler);
      }
    }
    EXPECT_EQ(next, count);
  }
}

TEST(UnblockedOutput, AFullDiskIsAFailureAndAMissingReaderIsNot) {
  const auto stays_good = [](int descriptor) {
    std::ostringstream stream;
    {
      const UnblockedOutput output(stream, descriptor);
      stream << "one\ntwo";
    }
    return stream.good();
  };
  const Descriptor unread = reading_and_writing_ends().second;
  EXPECT_TRUE(stays_good(unread.get()));
  EXPECT_TRUE(stays_good(-1));
  EXPECT_FALSE(stays_good(Descriptor(open("/dev/full", O_WRONLY), "/dev/full").get()));
}

}  // namespace
}  // namespace fairshot::harness
