#include "web/web_server.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <cmath>
#include <deque>
#include <map>
#include <tuple>

#include "common/wall_clock.hpp"
#include "messages/errors.hpp"

namespace fairshot::playground {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t max_sockets = 32, max_plain_connections = 64;
constexpr std::uint32_t max_header_bytes = 32 << 10;
/// What a page that has stopped reading may be owed. It is several times the scenery of the largest world.
constexpr std::size_t max_unsent_bytes = 32 << 20;
constexpr double longest_request_s = 30;
constexpr std::chrono::seconds longest_handshake(5), longest_silence(20);

std::string text_of(boost::beast::string_view view) { return {view.data(), view.size()}; }

struct Connection {
  struct Unsent {
    std::string bytes;
    bool is_text = false;
  };

  Connection(SocketId number, tcp::socket socket, double now_s)
      : id(number), stream(std::move(socket)), since_s(now_s) {}

  /// Whatever is under way then ends with an error.
  void cut() {
    error_code ignored;
    std::ignore = stream.next_layer().close(ignored);
  }

  SocketId id;
  websocket::stream<tcp::socket, false> stream;
  double since_s;
  boost::beast::flat_buffer buffer;
  http::request_parser<http::empty_body> request;
  http::response<http::string_body> response;
  std::deque<Unsent> unsent;
  std::size_t unsent_bytes = 0;
  bool is_refused = false;
};

class BeastServer final : public WebServer {
 public:
  explicit BeastServer(const Endpoint& endpoint) {
    const tcp::endpoint address = *tcp::resolver(io_).resolve(tcp::v4(), endpoint.host, "0").begin();
    acceptor_ = tcp::acceptor(io_, {address.address(), endpoint.port});
  }

  Endpoint endpoint() const override {
    return {acceptor_.local_endpoint().address().to_string(), acceptor_.local_endpoint().port()};
  }

  void wait(WebHandler& handler, double longest_s) override {
    handler_ = &handler;
    if (!std::exchange(is_accepting_, true)) accept();
    io_.restart();
    io_.run_one_for(std::chrono::microseconds(std::llround(longest_s * 1e6)));
    while (!plain_.empty() && clock_.now_s() > plain_.begin()->second->since_s + longest_request_s) cut_oldest();
  }

  bool is_sending() const override {
    return std::ranges::any_of(sockets_, [](const auto& each) { return !each.second->unsent.empty(); });
  }

  void send_text(SocketId socket, std::string text) override { send(socket, {std::move(text), true}); }
  void send_binary(SocketId socket, std::string bytes) override { send(socket, {std::move(bytes), false}); }

  void refuse(SocketId socket) override {
    const auto found = sockets_.find(socket);
    if (found == sockets_.end() || std::exchange(found->second->is_refused, true)) return;
    found->second->stream.async_close(websocket::close_code::policy_error,
                                      [kept = found->second](error_code /*error*/) { kept->cut(); });
  }

 private:
  using Shared = std::shared_ptr<Connection>;

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      // A lack of descriptors would fail again at once, so the next try waits for the caller's next turn.
      if (error) return void(is_accepting_ = false);
      std::ignore = socket.set_option(tcp::no_delay(true), error);
      // Connections that say nothing must not keep a player out.
      if (plain_.size() == max_plain_connections) cut_oldest();
      ++last_id_;
      read_request(plain_[last_id_] = std::make_shared<Connection>(last_id_, std::move(socket), clock_.now_s()));
      accept();
    });
  }

  void cut_oldest() { plain_.extract(plain_.begin()).mapped()->cut(); }

  void read_request(const Shared& connection) {
    connection->request.header_limit(max_header_bytes);
    http::async_read(connection->stream.next_layer(), connection->buffer, connection->request,
                     [this, connection](error_code error, std::size_t /*bytes*/) {
                       if (error) return void(plain_.erase(connection->id));
                       const WebResponse response = response_to(*connection);
                       if (response.status == WebResponse::opens_socket) return open_socket(connection);
                       write_response(connection, response);
                     });
  }

  WebResponse response_to(Connection& connection) {
    const auto& given = connection.request.get();
    if (given.method() != http::verb::get) return {405, "Only GET is allowed.\n"};
    error_code ignored;
    WebRequest request{.target = text_of(given.target()),
                       .host = text_of(given[http::field::host]),
                       .local_address = connection.stream.next_layer().local_endpoint(ignored).address().to_string(),
                       .wants_socket = websocket::is_upgrade(given)};
    if (given.count(http::field::origin) > 0) request.origin = text_of(given[http::field::origin]);
    WebResponse response = handler_->respond(request);
    if (response.status == WebResponse::opens_socket && sockets_.size() >= max_sockets) {
      return {503, "Too many pages are open.\n"};
    }
    return response;
  }

  void write_response(const Shared& connection, const WebResponse& given) {
    auto& response = connection->response;
    response.result(given.status);
    response.keep_alive(false);
    response.set(http::field::content_type, given.type);
    if (!given.location.empty()) response.set(http::field::location, given.location);
    response.set(http::field::cache_control, "no-store");
    // Each page states the rest of its policy itself. The address is a secret, so it is never sent on.
    response.set("Content-Security-Policy", "frame-ancestors 'none'");
    response.set("Cross-Origin-Resource-Policy", "same-origin");
    response.set("Referrer-Policy", "no-referrer");
    response.set("X-Content-Type-Options", "nosniff");
    response.body() = given.body;
    response.prepare_payload();
    http::async_write(
        connection->stream.next_layer(), response,
        [this, id = connection->id, connection](error_code /*error*/, std::size_t /*bytes*/) { plain_.erase(id); });
  }

  void open_socket(const Shared& connection) {
    plain_.erase(connection->id);
    sockets_[connection->id] = connection;
    connection->buffer.clear();
    connection->stream.read_message_max(max_request_bytes);
    connection->stream.auto_fragment(false);
    connection->stream.set_option(websocket::stream_base::timeout{longest_handshake, longest_silence, true});
    connection->stream.async_accept(connection->request.get(), [this, connection](error_code error) {
      if (error) return void(sockets_.erase(connection->id));
      handler_->opened(connection->id);
      read_message(connection);
    });
  }

  void read_message(const Shared& connection) {
    connection->stream.async_read(connection->buffer, [this, connection](error_code error, std::size_t bytes) {
      if (error || connection->is_refused) {
        if (!connection->is_refused) connection->cut();
        sockets_.erase(connection->id);
        return handler_->closed(connection->id);
      }
      handler_->received(connection->id, {static_cast<const char*>(connection->buffer.data().data()), bytes});
      connection->buffer.clear();
      read_message(connection);
    });
  }

  void send(SocketId socket, Connection::Unsent message) {
    const auto found = sockets_.find(socket);
    if (found == sockets_.end() || found->second->is_refused) return;
    Connection& connection = *found->second;
    if (connection.unsent_bytes > max_unsent_bytes) return connection.cut();
    connection.unsent_bytes += message.bytes.size();
    connection.unsent.push_back(std::move(message));
    if (connection.unsent.size() == 1) write_message(found->second);
  }

  static void write_message(const Shared& connection) {
    connection->stream.text(connection->unsent.front().is_text);
    connection->stream.async_write(asio::buffer(connection->unsent.front().bytes),
                                   [connection](error_code error, std::size_t /*bytes*/) {
                                     if (error) return connection->cut();
                                     connection->unsent_bytes -= connection->unsent.front().bytes.size();
                                     connection->unsent.pop_front();
                                     if (!connection->unsent.empty()) write_message(connection);
                                   });
  }

  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  harness::WallClock clock_;
  WebHandler* handler_ = nullptr;
  bool is_accepting_ = false;
  SocketId last_id_ = no_socket;
  std::map<SocketId, Shared> plain_, sockets_;  ///< Oldest first.
};

}  // namespace

std::unique_ptr<WebServer> WebServer::listen(const Endpoint& endpoint) try {
  return std::make_unique<BeastServer>(endpoint);
} catch (const boost::system::system_error& error) {
  throw InputError("cannot listen on " + endpoint.host + ":" + std::to_string(endpoint.port) + ": " +
                   error.code().message());
}

}  // namespace fairshot::playground
