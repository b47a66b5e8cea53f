#include "network/traces/hosts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "messages/errors.hpp"
#include "network/traces/formats.hpp"

namespace fairshot::harness {

std::string address_in(std::string_view line) {
  static const Pattern address(
      R"(^(?:.*[^\w.:-])?(\d{1,3}(?:\.\d{1,3}){3}|(?:[\da-f:]*::|(?:[\da-f]+:){7})(?:[\da-f:.]*[\da-f])?)(?:$|[^\w.-]))");
  std::string found;
  address.finds(line, &found);
  return found;
}

HostChoice::HostChoice(const TraceOptions& options) : wanted_(boost::to_lower_copy(options.host)) {}

bool HostChoice::takes(const std::vector<std::string_view>& host) {
  constexpr std::size_t most_listed = 20;
  if (host.empty()) return takes_last_host_;
  const std::string whole = fmt::to_string(fmt::join(host, " to "));
  if (hosts_.size() < most_listed) hosts_.insert(whole);
  takes_last_host_ = wanted_.empty() ? hosts_.size() == 1 : wants(whole) || std::ranges::count(host, wanted_) != 0;
  found_ = found_ || takes_last_host_;
  return takes_last_host_;
}

std::string_view HostChoice::name_of(const std::string& address) const {
  const auto named = names_.find(address);
  return named == names_.end() || address == wanted_ ? address : named->second;
}

bool HostChoice::takes_reply(std::string_view line) {
  const std::string address = address_in(line);
  return address.empty() ? takes_last_host_ : takes({name_of(address)});
}

void HostChoice::read_heading(std::string_view line) {
  static const Pattern named(R"(([^\s(\[]+) ?[(\[][\da-f.:]{3,}(?:%\w+)?[)\]])"), summed_up(R"(^--- (.*) ---)");
  std::string address = address_in(line), words;
  if (!address.empty() && named.finds(line, &words)) names_[address] = boost::to_lower_copy(words);
  if (wanted_.empty()) return;
  if (!address.empty()) {
    takes_last_host_ = wants(name_of(address));
  } else if (summed_up.finds(line, &words)) {
    words = " " + boost::to_lower_copy(words) + " ";
    const auto named_wanted = names_.find(wanted_);
    const std::string& name = named_wanted == names_.end() ? wanted_ : named_wanted->second;
    takes_last_host_ = wants("") || words.find(" " + name + " ") != std::string::npos;
  }
}

void HostChoice::finish(const std::string& file) const {
  if (wanted_.empty() && hosts_.size() > 1) {
    throw InputError(fmt::format("{}: there are several hosts: '{}'; choose one, or 'all', with {}", file,
                                 fmt::join(hosts_, "', '"), option_names("host")));
  }
  if (wants("") || found_) return;
  throw InputError(
      fmt::format("{}: there is no host '{}'; {}", file, wanted_,
                  hosts_.empty() ? "the file names none" : fmt::format("there are '{}'", fmt::join(hosts_, "', '"))));
}

}  // namespace fairshot::harness
