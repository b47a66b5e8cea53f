#include "session/messages.hpp"

#include <capnp/message.h>

#include <algorithm>
#include <cassert>
#include <cstring>

#include "session/session.capnp.h"

namespace fairshot::detail {
namespace {

constexpr std::size_t greeting_header_bytes = 3;
constexpr std::byte greeting_mark{static_cast<int>(PacketKind::greeting) << 6};
constexpr std::size_t max_segment_words = max_packet_bytes / sizeof(capnp::word);
static_assert(max_briefing_bytes + 64 <= max_packet_bytes);

template <typename Range>
capnp::Data::Reader data_of(const Range& bytes) {
  return {reinterpret_cast<const kj::byte*>(bytes.data()), bytes.size()};
}

/// A key or a proof. Absent if the data has another length.
std::optional<std::array<std::uint8_t, 32>> read_32_bytes(capnp::Data::Reader data) {
  std::array<std::uint8_t, 32> bytes;
  if (data.size() != bytes.size()) return std::nullopt;
  std::copy(data.begin(), data.end(), bytes.begin());
  return bytes;
}

/// A message is one segment, with no table before it. Returns its size.
template <typename Root, typename Fill>
std::size_t write_segment(std::byte* out, const Fill& fill) {
  capnp::word words[max_segment_words] = {};
  capnp::MallocMessageBuilder builder(kj::arrayPtr(words, max_segment_words));
  fill(builder.initRoot<Root>());
  const auto segment = builder.getSegmentsForOutput()[0].asBytes();
  assert(builder.getSegmentsForOutput().size() == 1);
  std::memcpy(out, segment.begin(), segment.size());
  return segment.size();
}

template <typename Root, typename Message>
std::optional<Message> read_segment(Bytes bytes, std::optional<Message> (*convert)(typename Root::Reader)) {
  capnp::word words[max_segment_words];  // A copy, because the reader needs alignment.
  if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0 || bytes.size() > sizeof words) return std::nullopt;
  std::memcpy(static_cast<void*>(words), bytes.data(), bytes.size());
  const kj::ArrayPtr<const capnp::word> segment(words, bytes.size() / sizeof(capnp::word));
  try {
    capnp::SegmentArrayMessageReader reader(kj::arrayPtr(&segment, 1), {2 * max_segment_words, 4});
    return convert(reader.getRoot<Root>());
  } catch (const kj::Exception&) {
    return std::nullopt;
  }
}

void fill_greeting(session_wire::Greeting::Builder out, const Greeting& greeting) {
  if (const auto* hello = std::get_if<Hello>(&greeting)) {
    out.setClientKey(data_of(hello->client_key));
    auto body = out.initHello();
    body.setTicket(data_of(hello->ticket));
    body.setProof(data_of(hello->proof));
  } else if (const auto* offer = std::get_if<Offer>(&greeting)) {
    out.setClientKey(data_of(offer->client_key));
    auto body = out.initOffer();
    body.setHostKey(data_of(offer->host_key));
    body.setProof(data_of(offer->proof));
  } else {
    out.setClientKey(data_of(std::get<BadToken>(greeting).client_key));
    out.setBadToken();
  }
}

std::optional<Greeting> convert_greeting(session_wire::Greeting::Reader in) {
  const auto client_key = read_32_bytes(in.getClientKey());
  if (!client_key) return std::nullopt;
  if (in.isBadToken()) return BadToken{*client_key};
  if (in.isHello()) {
    const auto data = in.getHello().getTicket();
    const Bytes ticket = std::as_bytes(std::span(data.begin(), data.size()));
    if (const auto proof = read_32_bytes(in.getHello().getProof()))
      return Hello{*client_key, {ticket.begin(), ticket.end()}, *proof};
  } else if (in.isOffer()) {
    const auto host_key = read_32_bytes(in.getOffer().getHostKey()), proof = read_32_bytes(in.getOffer().getProof());
    if (host_key && proof) return Offer{*client_key, *host_key, *proof};
  }
  return std::nullopt;
}

void fill_control(session_wire::Control::Builder out, const Control& control) {
  if (const auto* join = std::get_if<Join>(&control)) {
    auto body = out.initJoin();
    body.setSeatKey(data_of(join->seat_key.bytes));
    body.setInstance(join->instance);
    body.setAttempt(join->attempt);
    body.setResuming(join->resuming);
    body.setBriefingOnly(!join->fingerprint);
    body.setFingerprint(join->fingerprint.value_or(0));
  } else if (const auto* goodbye = std::get_if<Goodbye>(&control)) {
    auto body = out.initGoodbye();
    body.setReason(static_cast<std::uint8_t>(goodbye->reason));
    body.setFingerprint(goodbye->fingerprint);
  } else {
    out.setBriefing(data_of(std::string_view(std::get<Briefing>(control).bytes).substr(0, max_briefing_bytes)));
  }
}

std::optional<Control> convert_control(session_wire::Control::Reader in) {
  if (in.isJoin()) {
    const auto body = in.getJoin();
    const auto seat_key = read_32_bytes(body.getSeatKey());
    if (!seat_key) return std::nullopt;
    Join join{{*seat_key}, body.getInstance(), body.getAttempt(), body.getResuming()};
    if (!body.getBriefingOnly()) join.fingerprint = body.getFingerprint();
    return join;
  } else if (in.isGoodbye()) {
    const auto reason = static_cast<DisconnectReason>(in.getGoodbye().getReason());
    if (reason <= last_reason) return Goodbye{reason, in.getGoodbye().getFingerprint()};
  } else if (in.isBriefing()) {
    const auto data = in.getBriefing();
    if (data.size() <= max_briefing_bytes) return Briefing{std::string(data.begin(), data.end())};
  }
  return std::nullopt;
}

}  // namespace

Bytes write_greeting(const Greeting& greeting, SealBuffer& buffer) {
  const auto* other = std::get_if<OtherVersion>(&greeting);
  const std::uint16_t version = other != nullptr ? other->version : protocol_version;
  buffer[0] = greeting_mark;
  buffer[1] = static_cast<std::byte>(version);
  buffer[2] = static_cast<std::byte>(version >> 8);
  if (other != nullptr) return {buffer.data(), greeting_header_bytes};
  const std::size_t size = write_segment<session_wire::Greeting>(&buffer[greeting_header_bytes],
                                                                 [&](auto root) { fill_greeting(root, greeting); });
  return {buffer.data(), greeting_header_bytes + size};
}

std::optional<Greeting> read_greeting(Bytes packet) {
  if (packet.size() < greeting_header_bytes || packet[0] != greeting_mark) return std::nullopt;
  const auto version =
      static_cast<std::uint16_t>(std::to_integer<int>(packet[2]) << 8 | std::to_integer<int>(packet[1]));
  if (version != protocol_version) return OtherVersion{version};
  return read_segment<session_wire::Greeting>(packet.subspan(greeting_header_bytes), convert_greeting);
}

Bytes write_control(const Control& control, SealBuffer& buffer) {
  if (std::holds_alternative<KeepAlive>(control)) return {buffer.data(), 0};
  return {buffer.data(),
          write_segment<session_wire::Control>(buffer.data(), [&](auto root) { fill_control(root, control); })};
}

std::optional<Control> read_control(Bytes payload) {
  if (payload.empty()) return KeepAlive{};
  return read_segment<session_wire::Control>(payload, convert_control);
}

}  // namespace fairshot::detail
