#include "monitoring/http_server.hpp"

#include <civetweb.h>
#include <fmt/format.h>

#include <future>

namespace fairshot::operations {
namespace {

HttpAnswer answer_to(const mg_request_info& request) try {
  const std::string_view method = request.request_method;
  if (method != "GET" && method != "HEAD") return {405, "only GET and HEAD are served\n"};
  return (*static_cast<const HttpServer::Handler*>(request.user_data))(request.local_uri);
} catch (...) {
  return {500, "the answer could not be made\n"};
}

int answer_request(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const HttpAnswer answer = answer_to(request);
  std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\n"
      "Allow: GET, HEAD\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
      answer.status, mg_get_response_code_text(connection, answer.status), answer.body.size());
  if (std::string_view(request.request_method) != "HEAD") text += answer.body;
  mg_write(connection, text.data(), text.size());
  return answer.status;
}

}  // namespace

HttpServer::~HttpServer() {
  if (context_ == nullptr) return;
  // CivetWeb notices that it is to stop only every two seconds, or when a client connects.
  const std::future<void> stopped = std::async(std::launch::async, mg_stop, context_);
  while (stopped.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
    std::array<char, 256> ignored{};
    mg_close_connection(mg_connect_client(bound_.host.c_str(), bound_.port, 0, ignored.data(), ignored.size()));
  }
}

Result<std::uint16_t> HttpServer::listen(const Endpoint& endpoint) {
  const std::string place = endpoint_text(endpoint);
  const auto failure = [&](const char* cause) { return Error{"address '" + place + "': " + cause}; };
  if (context_ != nullptr) return failure("metrics are already served");
  // CivetWeb would read a list, and take a port with no host for every interface.
  if (endpoint.host.empty() || place.find_first_of(",+= \t") != std::string::npos)
    return failure("no such address or name");

  // A client that stalls holds one of the threads, until its time is up.
  std::array options = {"listening_ports",
                        place.c_str(),
                        "num_threads",
                        "8",
                        "request_timeout_ms",
                        "2000",
                        static_cast<const char*>(nullptr)};
  mg_callbacks callbacks{};
  callbacks.begin_request = answer_request;
  context_ = mg_start(&callbacks, &handler_, options.data());
  mg_server_port bound{};
  if (context_ == nullptr || mg_get_server_ports(context_, 1, &bound) != 1) {
    return failure("cannot serve metrics: the port is taken, or the address is not ours");
  }
  bound_ = {endpoint.host, static_cast<std::uint16_t>(bound.port)};
  return bound_.port;
}

}  // namespace fairshot::operations
