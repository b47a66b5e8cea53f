// A web page in one file, which loads nothing and is forbidden to.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fairshot::reports {

/// What the build made of page/src/<name>/main.ts. Once run, its exports stand in `window.fairshot_<name>`.
struct Bundle {
  std::string_view name, script, style, script_sha256;
};
extern const Bundle report_bundle, replay_bundle, play_bundle;

struct Page {
  /// Any JSON, which the script parses when it wants to with `readData(name)`.
  struct Data {
    std::string name, json;
  };

  std::string title;
  std::vector<Data> data;
  const Bundle* main = nullptr;         ///< Runs when the page opens. `<body data-page>` holds its name.
  std::vector<const Bundle*> deferred;  ///< Not even parsed until the script calls `runDeferred(name)`.
  /// Where the script may open a socket, such as `ws://127.0.0.1:8080`. It may then also fetch from its own origin.
  std::string socket_origin{};
};

std::string page_html(const Page& page);

}  // namespace fairshot::reports
