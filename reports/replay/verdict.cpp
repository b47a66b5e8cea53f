#include "replay/verdict.hpp"

#include <fmt/format.h>

#include "replay/replay.hpp"
#include "score/scoring/shot.hpp"

namespace fairshot::reports {
namespace {

using StoredHeader = harness::stored::Header::Reader;
using StoredStrike = harness::stored::Strike::Reader;

std::string target_text(StoredStrike strike, StoredHeader header) {
  const auto target = strike.getTarget();
  const std::string type = header.getTypes()[target.getType()].getName().cStr();
  return target.getOwner() >= 0 ? fmt::format("client {}'s {}", target.getOwner(), type)
                                : fmt::format("{} {}", type, target.getId());
}

std::string strike_text(StoredStrike strike, StoredHeader header) {
  std::string text = target_text(strike, header);
  const auto hull = header.getTypes()[strike.getTarget().getType()].getHull();
  if (hull.size() > 1 && strike.getPart() < hull.size())
    text.append(", ").append(hull[strike.getPart()].getName().cStr());
  const std::string outcome = stored_name(header.getOutcomes(), strike.getOutcome());
  return outcome.empty() ? text : text + ": " + outcome;
}

std::string summary_text(harness::stored::Round::Reader round, StoredHeader header) {
  const std::string seen = round.hasSeen() ? target_text(round.getSeen(), header) : "";
  const std::string registered = round.hasRegistered() ? target_text(round.getRegistered(), header) : "";
  const int client = round.getClient();
  if (round.getUnreported()) {
    return fmt::format("The server {} client {} a hit on {}. The client did not report.",
                       round.hasRegistered() ? "gave" : "refused", client, round.hasRegistered() ? registered : seen);
  }
  if (!round.hasRegistered()) return fmt::format("Client {} saw a hit on {}, and the server gave none.", client, seen);
  if (!round.hasSeen())
    return fmt::format("The server gave client {} a hit on {} that it did not see.", client, registered);
  if (round.getSeen().getTarget().getId() != round.getRegistered().getTarget().getId()) {
    return fmt::format("Client {} saw a hit on {}, and the server gave one on {}.", client, seen, registered);
  }
  return fmt::format("Client {} and the server agree on a hit on {}.", client, seen);
}

}  // namespace

std::string distance_text(double metres) {
  if (metres < 0.01) return fmt::format("{:.1f} mm", metres * 1000);
  return metres < 1 ? fmt::format("{:.1f} cm", metres * 100) : fmt::format("{:.2f} m", metres);
}

std::string stored_name(capnp::List<capnp::Text>::Reader names, int place) {
  return place >= 0 && static_cast<unsigned>(place) < names.size() ? names[place].cStr() : "";
}

VerdictText verdict_text(harness::stored::Round::Reader round, StoredHeader header) {
  VerdictText text{summary_text(round, header)};
  for (const harness::CauseText& cause : harness::cause_texts) {
    if (cause.name == round.getCause().cStr()) text.explanation = cause.explanation;
  }
  if (round.getOverkill())
    text.explanation = "an earlier round of the same shooter had killed the target, so this one is not contested";
  const auto add = [&](std::string label, std::string value) {
    text.facts.emplace_back(std::move(label), std::move(value));
  };
  const auto add_distance = [&](std::string label, double metres) {
    if (metres >= 0) add(std::move(label), distance_text(metres));
  };
  const StoredStrike seen = round.getSeen(), registered = round.getRegistered();
  const StoredStrike first = round.hasSeen() ? seen : registered;
  const bool is_from_server = header.getFromServer();
  const std::string group = stored_name(header.getClients(), round.getClient());
  add("Shooter",
      fmt::format("client {} ({}), {}", round.getClient(), group, stored_name(header.getWeapons(), round.getWeapon())));
  const std::string saw = round.hasSeen() ? strike_text(seen, header) : round.getClientFired() ? "a miss" : "no round";
  add(is_from_server ? "Shooter's word" : "Shooter saw", round.getUnreported() ? "none" : saw);
  add("Server gave", round.hasRegistered()    ? strike_text(registered, header)
                     : round.getServerFired() ? "a miss"
                                              : "no round");
  if (!is_from_server) {
    add("On true poses", round.getTrueTarget() == 0                           ? "a miss"
                         : round.getTrueTarget() == first.getTarget().getId() ? "a hit on that target"
                                                                              : "a hit on another target");
  }
  add_distance("Drawn to true", seen.getGhost());
  if (!round.hasRegistered() && round.getServerFired() && !is_from_server) add("Judged pose", "unknown for a miss");
  add_distance("Judged to true", registered.getGhost());
  add_distance("Judged to drawn", registered.getOffView());
  add_distance("Fair distance", header.getFairDistance());
  add_distance("Between muzzles", is_from_server ? -1 : round.getMuzzleGap());
  add_distance("Between rounds", is_from_server ? -1 : round.getDrift());
  if (seen.getCovered() || registered.getCovered()) add("Victim", "truly behind cover");
  if (seen.getDefended() || registered.getDefended()) add("Victim's shield", "truly in the way");
  if (round.getFeltCovered()) add("Victim's screen", "in cover when it learned of the hit");
  add("Flight", fmt::format("{:.0f} ms", std::max(0.0, first.getTime() - round.getTime()) * 1000 / header.getTickHz()));
  if (round.getConfirmMs() >= 0) add("Confirmed after", fmt::format("{:.0f} ms", round.getConfirmMs()));
  add("Round", fmt::format("{} of entity {}", round.getNumber(),
                           round.getFiredBy() != 0 ? round.getFiredBy() : round.getShooter()));
  return text;
}

}  // namespace fairshot::reports
