#pragma once

#include "server/connection/connection_log.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// Welcomes a client until it answers, and then tells its packets from those of another match or seat.
class Handshake {
 public:
  /// Packets of `former_epoch` come from the client that this one replaces.
  Handshake(const WelcomePacket& welcome, std::uint32_t former_epoch, ConnectionLog& log)
      : welcome_(welcome), former_epoch_(former_epoch), log_(log) {}

  const WelcomePacket& welcome() const { return welcome_; }
  std::uint32_t epoch() const { return welcome_.epoch; }
  bool is_answered() const { return is_answered_; }

  void set_nonce(std::uint32_t nonce) { welcome_.nonce = nonce; }
  /// Since it answered, the client has taken another server's welcome, with an epoch that this one must now outbid.
  bool is_superseded() const { return rival_epoch_ > epoch(); }
  std::uint32_t greatest_epoch() const { return std::max(epoch(), rival_epoch_); }

  bool admits(const InputPacket& packet) {
    if (!is_answered_) return is_answered_ = answers(packet);
    if (packet.epoch > epoch() && packet.welcome_digest != 0) {
      rival_epoch_ = packet.epoch;
    } else if (packet.epoch != epoch() && packet.epoch != former_epoch_ && packet.welcome_digest == 0) {
      log_.count(log_.counts.violations.foreign_packets, "sends packets in another seat's name");
    }
    return packet.epoch == epoch();
  }

 private:
  // A client that still plays an earlier server's match starts afresh only for a greater epoch than it has.
  bool answers(const InputPacket& packet) {
    if (packet.epoch == epoch() && packet.welcome_digest == digest(welcome_)) return true;
    former_epoch_ = packet.epoch;
    if (packet.epoch >= epoch()) welcome_.epoch = packet.epoch + 1;
    return false;
  }

  WelcomePacket welcome_;
  std::uint32_t former_epoch_, rival_epoch_ = 0;
  ConnectionLog& log_;
  bool is_answered_ = false;
};

}  // namespace fairshot::detail
