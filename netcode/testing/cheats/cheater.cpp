#include "cheats/lag_switch.hpp"
#include "cheats/view_picker.hpp"
#include "fairshot/cheats.hpp"
#include "inputs/input_run.hpp"
#include "wire/packets.hpp"

namespace fairshot {

using namespace detail;

class Cheater::Impl {
 public:
  Impl(const Game& game, Cheat cheat, double cheat_ms) : game_(game), cheat_(cheat), cheat_s_(cheat_ms / 1000) {
    if (cheat == Cheat::best_view) view_picker_.emplace(game, cheat_s_);
  }

  void receive(Client& client, Bytes packet, double now_s) {
    if (view_picker_) view_picker_->receive(packet);
    PacketBuffer buffer;
    client.receive(cheat_ == Cheat::stay_late && context_ ? with_earlier_echo(packet, buffer) : packet, now_s);
  }

  std::span<const Bytes> forge(const Client& client, double now_s) {
    sent_.clear();
    if (view_picker_) view_picker_->update(context_ ? &*context_ : nullptr, client, now_s);
    const Bytes honest = client.outgoing();
    if (honest.empty()) return {};
    if (cheat_ == Cheat::none || client.status() != Client::Status::playing) return {&sent_.emplace_back(honest), 1};
    if (!context_) {
      context_.emplace(game_, client.settings(), client.seed(), std::pmr::new_delete_resource());
      claimed_.emplace(*context_, 2 * context_->timing.history);
      first_tick_ = client.tick();
      start_s_ = now_s;
    }
    elapsed_s_ = now_s - start_s_;
    if (cheat_ == Cheat::timed_lag_switch && lag_switch_.is_cut(*context_, client, now_s)) return {};
    if (!holding_) forged_.clear();
    PacketReader reader;
    InputPacket packet = *reader.upstream(honest);
    std::array<std::byte, max_payload_bytes + input_run_slack_bytes> inputs{};
    rewrite_inputs(packet, client.tick(), BitWriter(inputs.data()));
    // Its forged inputs may be longer than the honest ones.
    const std::size_t parcel_bytes = packet.parcel ? packet.parcel->size() + parcel_envelope_bytes : 0;
    if (packet.inputs.size() + packet.reliable.records.size() + parcel_bytes > max_payload_bytes) packet.parcel.reset();
    if (cheat_ == Cheat::other_vehicle) packet.epoch = packet.epoch == 1 ? 2 : packet.epoch - 1;
    if (cheat_ == Cheat::false_ack) packet.reliable.ack += 1000;
    for (int copy = 0; copy < (cheat_ == Cheat::flood ? 20 : 1); ++copy) {
      PacketBuffer buffer;
      const Bytes bytes = encode(packet, buffer);
      forged_.emplace_back(bytes.begin(), bytes.end());
    }
    holding_ = cheat_ == Cheat::lag_switch && std::fmod(elapsed_s_, 4) > 2.5;
    if (!holding_) sent_.assign(forged_.begin(), forged_.end());
    return sent_;
  }

 private:
  /// The client then takes its packets for that much faster than they are.
  Bytes with_earlier_echo(Bytes bytes, PacketBuffer& buffer) {
    const double early_ticks = cheat_s_ * context_->timing.tick_hz;
    PacketReader reader;
    DownstreamPacket packet = reader.downstream(bytes);
    if (auto* snapshot = std::get_if<SnapshotPacket>(&packet)) {
      snapshot->echo_hold = wrapping_add(snapshot->echo_hold, std::llround(early_ticks * echo_units));
      return encode(*snapshot, buffer);
    }
    auto* bulletin = std::get_if<BulletinPacket>(&packet);
    if (bulletin == nullptr || !bulletin->pulse) return bytes;
    bulletin->pulse->echo.arrival -= early_ticks;
    bulletin->pulse->echo.hold += early_ticks;
    return encode(*bulletin, buffer);
  }

  void rewrite_inputs(InputPacket& packet, Tick newest, BitWriter out) {
    InputRunReader honest(*context_, packet.inputs, packet.first_tick);
    // The server's acknowledgements run ahead of the honest client too, which then has nothing to send.
    Tick last = honest.failed() ? packet.first_tick - 1 : honest.tick();
    for (bool more = !honest.failed(); more; more = honest.step_back()) claimed_->put(honest.tick(), honest.input());
    if (cheat_ == Cheat::speed) {
      if (!honest.failed()) last_input_ = honest.input();
      packet.first_tick = 2 * newest - first_tick_;
      last = packet.first_tick + 1;
    }
    for (Tick tick = packet.first_tick; tick <= last; ++tick)
      claimed_->put(tick, cheat_ == Cheat::speed ? last_input_ : lie(tick, claimed_->at(tick)));
    write_input_run(*context_, *claimed_, packet.first_tick, last, 8 * (max_payload_bytes - max_reliable_bytes), out);
    packet.inputs = out.finish();
  }

  WireInput lie(Tick tick, WireInput input) {
    if (view_picker_) input.view = view_picker_->claim(tick, input.view);
    const int half_second = context_->timing.snapshot_hz / 2 + 1;
    if (cheat_ == Cheat::future_view) input.view.newest += 4 * half_second;
    if (cheat_ == Cheat::stale_view && std::fmod(elapsed_s_, 2) > 1) {
      input.view.newest = std::max<SnapshotNumber>(0, input.view.newest - half_second);
      input.view.delay += context_->timing.max_view_delay / 2;
    }
    if (cheat_ != Cheat::out_of_range && cheat_ != Cheat::not_a_number) return input;
    for (const LaneGroup& group : context_->input.groups()) {
      for (Lane& lane : std::span(input.lanes).subspan(group.first, adds_up(group.role) ? 0 : group.count)) {
        const Lane far_beyond = lane == 0 ? 0 : lane > 0 ? 1 << 30 : -(1 << 30);
        lane =
            cheat_ == Cheat::out_of_range ? far_beyond : std::bit_cast<Lane>(std::numeric_limits<float>::quiet_NaN());
      }
    }
    return input;
  }

  const Game& game_;
  Cheat cheat_;
  double cheat_s_;
  std::optional<MatchContext> context_;
  TimedLagSwitch lag_switch_{cheat_s_};
  std::optional<ViewPicker> view_picker_;
  Tick first_tick_ = 0;
  double start_s_ = 0, elapsed_s_ = 0;
  bool holding_ = false;
  WireInput last_input_;
  std::optional<InputRing> claimed_;
  std::vector<std::vector<std::byte>> forged_;
  std::vector<Bytes> sent_;
};

Cheater::Cheater(const Game& game, Cheat cheat, double cheat_ms)
    : impl_(std::make_unique<Impl>(game, cheat, cheat_ms)) {}
Cheater::Cheater(Cheater&&) noexcept = default;
Cheater& Cheater::operator=(Cheater&&) noexcept = default;
Cheater::~Cheater() = default;

void Cheater::receive(Client& client, Bytes packet, double now_s) { impl_->receive(client, packet, now_s); }
std::span<const Bytes> Cheater::forge(const Client& client, double now_s) { return impl_->forge(client, now_s); }

}  // namespace fairshot
