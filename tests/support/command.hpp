// Runs the `fairshot` that was built with this test, as a user's shell would.
#pragma once

#include <sys/wait.h>

#include "support/files.hpp"

namespace fairshot::testing {

struct CommandResult {
  int status = -1;
  std::string out, err;
};

/// `script` is given to the shell in `folder`, with the built `fairshot` first on the path.
inline CommandResult run_shell(const std::filesystem::path& folder, const std::string& script) {
  const ScratchFolder streams;
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../bin";
  const auto quoted = [](const std::filesystem::path& path) { return "'" + path.string() + "'"; };
  const std::string line = "cd " + quoted(folder) + " && PATH=" + quoted(bin) + ":\"$PATH\" && {\n" + script + "\n} >" +
                           quoted(streams.path() / "out") + " 2>" + quoted(streams.path() / "err");
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(streams.path() / "out"),
          read_text(streams.path() / "err")};
}

}  // namespace fairshot::testing
