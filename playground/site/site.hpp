// Who may fetch what. Every address starts with a secret, and only a request for this host, from its own page, is
// answered.
#pragma once

#include "rooms/model_folder.hpp"
#include "rooms/result_shelf.hpp"
#include "web/web_server.hpp"

namespace fairshot::playground {

class Site {
 public:
  /// `host_name` is the name that the user gave to listen on. The references must outlive it.
  Site(std::string host_name, const ModelFolder& models, const ResultShelf& shelf);

  /// Each starts with a slash. The ticket's leads to the page once, so it can stand in a browser's command line, which
  /// other users of the machine can read.
  std::string page_path() const { return "/" + secret_ + "/"; }
  std::string ticket_path() const { return "/" + ticket_; }

  WebResponse respond(const WebRequest& request);

 private:
  bool is_own_host(const WebRequest& request) const;
  WebResponse resource(const std::string& name, const WebRequest& request) const;

  std::string host_name_;
  const ModelFolder& models_;
  const ResultShelf& shelf_;
  std::string secret_, ticket_;
  bool is_ticket_used_ = false;
};

}  // namespace fairshot::playground
