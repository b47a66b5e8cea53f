#pragma once

#include "fairshot/transport.hpp"

namespace fairshot::operations {

struct HttpAnswer {
  unsigned status = 200;
  std::string body;  ///< Plain text.
};

/// Answers GET and HEAD on two threads of its own. A client that stalls holds neither.
class HttpServer {
 public:
  using Handler = std::function<HttpAnswer(std::string_view path)>;

  explicit HttpServer(Handler handler);
  ~HttpServer();

  /// Returns the port.
  Result<std::uint16_t> listen(const Endpoint& endpoint);

 private:
  class Impl;
  Handler handler_;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot::operations
