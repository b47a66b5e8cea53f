#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "network/traces/trace.hpp"

namespace fairshot::harness {

/// Picks one host's samples from a file, so that two paths are never replayed as one.
class HostChoice {
 public:
  explicit HostChoice(const TraceOptions& options);

  /// Whether to keep a sample. `host` has a part for each column that names one, and is empty if nothing does.
  bool takes(const std::vector<std::string_view>& host);
  /// The same for a line of ping's that gives a host's address, or else for the host last spoken of.
  bool takes_reply(std::string_view line);
  /// Notes which host a heading of ping's speaks of.
  void read_heading(std::string_view line);
  bool takes_last_host() const { return takes_last_host_; }
  /// Throws if the file has several hosts and none was chosen, or lacks the chosen one.
  void finish(const std::string& file) const;

 private:
  bool wants(std::string_view host) const { return wanted_.empty() || wanted_ == "all" || wanted_ == host; }
  std::string_view name_of(const std::string& address) const;

  std::string wanted_;
  std::set<std::string> hosts_;
  std::map<std::string, std::string> names_;  ///< By address.
  bool found_ = false, takes_last_host_ = true;
};

/// The last IPv4 or IPv6 address in a line, or nothing.
std::string address_in(std::string_view line);

}  // namespace fairshot::harness
