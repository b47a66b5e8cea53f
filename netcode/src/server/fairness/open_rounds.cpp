#include "server/fairness/open_rounds.hpp"

namespace fairshot::detail {
namespace {

constexpr std::size_t max_open_claims = 4096;
/// Room that ordinary play does not outgrow.
constexpr std::size_t least_open_entries = 1024, open_entries_per_client = 64;

void count_reported(const ContestedHit& hit, ReportedHits& counts) {
  const bool agrees = hit.seen == hit.registered;
  if (!hit.reported) {
    counts.unreported += hit.registered ? 1 : 0;
  } else if (hit.overkill) {
    ++counts.overkill;
  } else if (!agrees || (hit.registered && !hit.on_scenery)) {
    ++counts.contested;
    ++(agrees ? counts.agreed : counts.disagreements[static_cast<std::size_t>(hit.cause)]);
  }
}

}  // namespace

OpenRounds::OpenRounds(const MatchContext& context, Tick span)
    : span_(span), progress_(context.memory), open_(context.memory), closing_(context.memory) {}

void OpenRounds::start_client(ClientId client, Tick tick) {
  progress_.resize(std::max<std::size_t>(progress_.size(), client + 1));
  progress_[client] = {tick, tick, tick};
  open_.reserve(least_open_entries + open_entries_per_client * std::bit_ceil(progress_.size()));
  closing_.reserve(open_.capacity() / 2);
}

bool OpenRounds::add(Word word, const ContestedHit& hit) {
  Progress& progress = progress_[hit.client];
  const bool is_claim = word >= Word::seen, is_late = hit.round.tick <= progress.due;
  if (is_late && is_claim) return false;
  const bool overflows = is_claim && progress.claims == max_open_claims;
  if (is_late || overflows) discard_word(hit.client, hit.round.tick);
  if (overflows) return false;
  progress.claims += is_claim ? 1 : 0;
  open_.push_back({hit, word});
  return true;
}

void OpenRounds::advance(ClientId client, Tick through) {
  Progress& progress = progress_[client];
  // Its claims about the rounds that were given up on have been dropped.
  if (progress.due > progress.reported) discard_word(client, progress.due);
  progress.reported = std::max(progress.reported, through - span_);
  give_up(client, progress.reported);
}

void OpenRounds::discard_word(ClientId client, Tick tick) {
  progress_[client].discarded = std::max(progress_[client].discarded, tick);
}

void OpenRounds::give_up(ClientId client, Tick tick) { progress_[client].due = std::max(progress_[client].due, tick); }

void OpenRounds::close(std::pmr::deque<ShooterRecord>& shooters, Vector<ContestedHit>& verdicts) {
  closing_.clear();
  std::erase_if(open_, [&](const Entry& each) {
    Progress& progress = progress_[each.hit.client];
    if (each.hit.round.tick > progress.due) return false;
    progress.claims -= each.word >= Word::seen ? 1 : 0;
    closing_.push_back(each);
    return true;
  });
  // A slot has one entity at a tick, so a claim that names another generation must not make a second round.
  const auto round_of = [](const ContestedHit& hit) {
    return std::tuple(hit.client, hit.round.tick, hit.round.index, hit.round.entity.slot);
  };
  std::ranges::sort(closing_, {}, [&](const Entry& each) {
    return std::tuple(round_of(each.hit), each.word, each.hit.tick, each.target().value());
  });
  for (auto first = closing_.begin(), end = first; first != closing_.end(); first = end) {
    const ContestedHit leader = first->hit;
    end =
        std::find_if(first, closing_.end(), [&](const Entry& each) { return round_of(each.hit) != round_of(leader); });
    if (!leader.several_victims) {
      join({first, end}, shooters[leader.client], verdicts);
      continue;
    }
    std::ranges::sort(first, end, {}, [](const Entry& each) { return std::pair(each.target(), each.word); });
    for (auto next = first; first != end; first = next) {
      next = std::find_if(first, end, [&](const Entry& each) { return each.target() != first->target(); });
      first->hit.several_victims = true;
      join({first, next}, shooters[leader.client], verdicts);
    }
  }
}

// The entries are in the order of `Word`, so the server's own come first.
void OpenRounds::join(std::span<const Entry> entries, ShooterRecord& shooter, Vector<ContestedHit>& verdicts) const {
  const auto find = [&](Word word, EntityId target = {}) -> const ContestedHit* {
    const auto found = std::ranges::find_if(
        entries, [&](const Entry& each) { return each.word == word && (!target || each.target() == target); });
    return found != entries.end() ? &found->hit : nullptr;
  };
  ContestedHit hit = entries.front().hit;
  const Progress& progress = progress_[hit.client];
  hit.reported = hit.round.tick <= progress.reported && hit.round.tick > progress.discarded;
  const ContestedHit* claim = hit.reported ? find(Word::seen) : nullptr;
  const ContestedHit* refusal = find(Word::refused, claim != nullptr ? claim->seen : EntityId{});
  const bool is_denied = !hit.reported || find(Word::denied, hit.registered) != nullptr;
  hit.seen = claim != nullptr ? claim->seen : is_denied ? EntityId{} : hit.registered;
  hit.refused = refusal != nullptr ? refusal->refused : EntityId{};
  if (!hit.registered && !hit.seen && !hit.refused) return;
  hit.overkill = claim != nullptr && claim->overkill && !hit.registered;
  if (!hit.reported || hit.overkill || hit.seen == hit.registered) {
    hit.cause = Disagreement::none;
  } else if (claim != nullptr) {
    hit.cause = (refusal != nullptr ? refusal : claim)->cause;
  } else {
    hit.cause = shooter.doubt_about_view(hit.tick);
  }
  count_reported(hit, shooter.totals.reported);
  verdicts.push_back(hit);
}

}  // namespace fairshot::detail
