// The link benchmark's job in ns-3, whose links have no jitter. Takes "udp" or "bare", and a number of ticks. Prints
// the packets sent, those received, and the CPU seconds that carrying them took, without the set-up.
#include <ns3/error-model.h>
#include <ns3/inet-socket-address.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv4-address-helper.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/point-to-point-net-device.h>
#include <ns3/random-variable-stream.h>
#include <ns3/simulator.h>
#include <ns3/socket.h>
#include <ns3/string.h>
#include <ns3/udp-socket-factory.h>

#include <array>
#include <ctime>
#include <functional>
#include <iostream>

#include "bench/links/link_job.hpp"

namespace {

namespace job = fairshot::bench::link_job;
using ns3::Ptr;

std::vector<std::function<void(const Ptr<ns3::Packet>&)>> senders;
std::array<std::uint8_t, job::packet_bytes> payload;
long received = 0;

void lose_in_bursts(const Ptr<ns3::NetDevice>& device) {
  const auto length = ns3::CreateObject<ns3::ConstantRandomVariable>();
  length->SetAttribute("Constant", ns3::StringValue(std::to_string(job::burst_packets)));
  const auto errors = ns3::CreateObject<ns3::BurstErrorModel>();
  errors->SetBurstRate(1 - std::pow(1 - job::loss, 1 / job::burst_packets));
  errors->SetRandomBurstSize(length);
  ns3::DynamicCast<ns3::PointToPointNetDevice>(device)->SetReceiveErrorModel(errors);
}

// ns-3's callbacks must take exactly these types.
// NOLINTBEGIN(performance-unnecessary-value-param)
void read_socket(Ptr<ns3::Socket> socket) {
  socket->Recv()->CopyData(payload.data(), payload.size());
  ++received;
}

bool read_device(Ptr<ns3::NetDevice> /*device*/, Ptr<const ns3::Packet> packet, std::uint16_t /*protocol*/,
                 const ns3::Address& /*from*/) {
  packet->CopyData(payload.data(), payload.size());
  ++received;
  return true;
}
// NOLINTEND(performance-unnecessary-value-param)

/// As a game is run in ns-3: a socket at each end.
void use_udp(const ns3::NodeContainer& nodes, const ns3::NetDeviceContainer& devices) {
  constexpr std::uint16_t port = 7777;
  static ns3::Ipv4AddressHelper networks("10.0.0.0", "255.255.255.0");
  ns3::InternetStackHelper stack;
  stack.SetIpv6StackInstall(false);
  stack.Install(nodes);
  const ns3::Ipv4InterfaceContainer addresses = networks.Assign(devices);
  networks.NewNetwork();
  for (const unsigned end : {0, 1}) {
    const auto socket = ns3::Socket::CreateSocket(nodes.Get(end), ns3::UdpSocketFactory::GetTypeId());
    socket->Bind(ns3::InetSocketAddress(ns3::Ipv4Address::GetAny(), port));
    socket->Connect(ns3::InetSocketAddress(addresses.GetAddress(1 - end), port));
    socket->SetRecvCallback(ns3::MakeCallback(&read_socket));
    senders.emplace_back([socket](const Ptr<ns3::Packet>& packet) { socket->Send(packet); });
  }
}

/// The least that ns-3 can do: packets go straight to the devices, with no IP or UDP.
void use_bare_devices(const ns3::NetDeviceContainer& devices) {
  for (const unsigned end : {0, 1}) {
    const Ptr<ns3::NetDevice> device = devices.Get(end);
    device->SetReceiveCallback(ns3::MakeCallback(&read_device));
    senders.emplace_back([device](const Ptr<ns3::Packet>& packet) { device->Send(packet, {}, 0x800); });
  }
}

void send_tick(long ticks_left) {
  for (const auto& send : senders) send(ns3::Create<ns3::Packet>(payload.data(), payload.size()));
  if (ticks_left > 1) ns3::Simulator::Schedule(ns3::Seconds(1.0 / job::tick_hz), &send_tick, ticks_left - 1);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long ticks = std::stol(argv[2]);
  ns3::PointToPointHelper wire;
  wire.SetDeviceAttribute("DataRate", ns3::StringValue("1Gbps"));
  wire.SetChannelAttribute("Delay", ns3::TimeValue(ns3::Seconds(job::rtt_ms / 2000)));
  wire.DisableFlowControl();  // And so no queueing discipline, which this job does not need.
  // A pair of nodes for each link, which spares ns-3 the search of a server's 64 routes.
  for (int link = 0; link < job::links; ++link) {
    const ns3::NodeContainer nodes(2);
    const ns3::NetDeviceContainer devices = wire.Install(nodes);
    for (const unsigned end : {0, 1}) lose_in_bursts(devices.Get(end));
    if (std::string(argv[1]) == "udp") {
      use_udp(nodes, devices);
    } else {
      use_bare_devices(devices);
    }
  }

  std::clock_t start = 0;
  ns3::Simulator::Schedule(ns3::Seconds(1), [&start, ticks] {
    start = std::clock();
    send_tick(ticks);
  });
  ns3::Simulator::Run();
  const double cpu_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::cout << ticks * static_cast<long>(senders.size()) << ' ' << received << ' ' << cpu_s << '\n';
  senders.clear();
  ns3::Simulator::Destroy();
}
