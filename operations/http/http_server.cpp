#include "http/http_server.hpp"

// Boost 1.74's Asio uses std::exchange without including it.
#include <utility>
//
#include <atomic>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <thread>

namespace fairshot::operations {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

/// More are closed at once, so that scrapers cannot use up the process's descriptors.
constexpr int max_http_connections = 256;
constexpr std::chrono::seconds http_request_time{2}, http_answer_time{10};

/// One request and its answer. Beast refuses headers of over 8 KiB, and any body.
class HttpExchange : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(tcp::socket socket, const HttpServer::Handler& handler, std::atomic<int>& open_count)
      : stream_(std::move(socket)), handler_(handler), open_count_(open_count) {
    ++open_count_;
  }
  HttpExchange(const HttpExchange&) = delete;
  HttpExchange& operator=(const HttpExchange&) = delete;
  ~HttpExchange() { --open_count_; }

  void start() {
    stream_.expires_after(http_request_time);
    http::async_read(stream_, buffer_, request_, [self = shared_from_this()](error_code error, std::size_t /*bytes*/) {
      if (!error) self->respond();
    });
  }

 private:
  HttpAnswer answer() const try {
    if (request_.method() != http::verb::get && request_.method() != http::verb::head)
      return {405, "only GET and HEAD are served\n"};
    const std::string_view target(request_.target().data(), request_.target().size());
    return handler_(target.substr(0, target.find('?')));
  } catch (...) {
    return {500, "the answer could not be made\n"};
  }

  void respond() {
    HttpAnswer made = answer();
    response_.result(made.status);
    response_.set(http::field::content_type, "text/plain; version=0.0.4; charset=utf-8");
    response_.set(http::field::allow, "GET, HEAD");
    response_.set(http::field::cache_control, "no-store");
    response_.keep_alive(false);
    response_.content_length(made.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(made.body);
    stream_.expires_after(http_answer_time);
    http::async_write(stream_, response_, [self = shared_from_this()](error_code /*error*/, std::size_t /*bytes*/) {});
  }

  boost::beast::tcp_stream stream_;
  const HttpServer::Handler& handler_;
  std::atomic<int>& open_count_;
  boost::beast::flat_buffer buffer_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

class HttpServer::Impl {
 public:
  /// Throws `boost::system::system_error`.
  Impl(const Handler& handler, const Endpoint& endpoint) : handler_(handler) {
    const tcp::endpoint local =
        *tcp::resolver(io_)
             .resolve(endpoint.host, std::to_string(endpoint.port), tcp::resolver::numeric_service)
             .begin();
    acceptor_.open(local.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    if (local.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.bind(local);
    acceptor_.listen();
    port_ = acceptor_.local_endpoint().port();
    accept();
    for (std::thread& thread : threads_) thread = std::thread([this] { io_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    io_.stop();
    for (std::thread& thread : threads_) thread.join();
  }

  std::uint16_t port() const { return port_; }

 private:
  void accept() {
    acceptor_.async_accept(asio::make_strand(io_), [this](error_code error, tcp::socket socket) {
      if (error) {
        // With no descriptor left, it would fail again at once.
        pause_.expires_after(std::chrono::milliseconds(100));
        return pause_.async_wait([this](error_code /*error*/) { accept(); });
      }
      if (open_count_ < max_http_connections) {
        const auto strand = socket.get_executor();
        asio::dispatch(strand, [exchange = std::make_shared<HttpExchange>(std::move(socket), handler_, open_count_)] {
          exchange->start();
        });
      }
      accept();
    });
  }

  const Handler& handler_;
  std::atomic<int> open_count_ = 0;
  asio::io_context io_;
  tcp::acceptor acceptor_{io_};
  asio::steady_timer pause_{io_};
  std::uint16_t port_ = 0;
  std::array<std::thread, 2> threads_;
};

HttpServer::HttpServer(Handler handler) : handler_(std::move(handler)) {}
HttpServer::~HttpServer() = default;

Result<std::uint16_t> HttpServer::listen(const Endpoint& endpoint) {
  const std::string failure = "address '" + endpoint_text(endpoint) + "': cannot serve metrics: ";
  if (impl_) return Error{failure + "they are served already"};
  if (endpoint.host.empty()) return Error{failure + "it has no host"};
  try {
    impl_ = std::make_unique<Impl>(handler_, endpoint);
  } catch (const boost::system::system_error& error) {
    return Error{failure + error.code().message()};
  }
  return impl_->port();
}

}  // namespace fairshot::operations
