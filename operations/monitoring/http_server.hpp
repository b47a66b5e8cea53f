#pragma once

#include "fairshot/transport.hpp"

struct mg_context;

namespace fairshot::operations {

struct HttpAnswer {
  int status = 200;
  std::string body;  ///< Plain text.
};

/// Answers GET and HEAD on threads of its own. It serves no files.
class HttpServer {
 public:
  using Handler = std::function<HttpAnswer(std::string_view path)>;

  explicit HttpServer(Handler handler) : handler_(std::move(handler)) {}
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// Returns the port.
  Result<std::uint16_t> listen(const Endpoint& endpoint);

 private:
  Handler handler_;
  mg_context* context_ = nullptr;
  Endpoint bound_;
};

}  // namespace fairshot::operations
