// A round's verdict in words, so that the page has nothing to work out.
#pragma once

#include <string>
#include <vector>

#include "generated/recording.capnp.h"

namespace fairshot::reports {

struct VerdictText {
  std::string summary, explanation;
  std::vector<std::pair<std::string, std::string>> facts;  ///< Label and value.
};

VerdictText verdict_text(harness::stored::Round::Reader round, harness::stored::Header::Reader header);

/// Empty if the list has no such place.
std::string stored_name(capnp::List<capnp::Text>::Reader names, int place);

}  // namespace fairshot::reports
