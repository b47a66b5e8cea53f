#include "site/site.hpp"

#include <sodium/utils.h>

#include <charconv>

#include "common/files.hpp"
#include "fairshot/token.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "page/page.hpp"

namespace fairshot::playground {
namespace {

constexpr std::size_t secret_digits = 32, max_served_bytes = 256 << 20;
constexpr const char* html_type = "text/html; charset=utf-8";

std::string new_secret() { return key_text(random_key()).substr(0, secret_digits); }

bool starts_with_secret(std::string_view text, std::string_view secret) {
  return text.size() >= secret.size() && sodium_memcmp(text.data(), secret.data(), secret.size()) == 0;
}

/// Undoes the escapes of a URL's path.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

WebResponse not_found() { return {404, "There is nothing here. Open the address that `fairshot play` printed.\n"}; }

WebResponse file_response(const std::filesystem::path& path, const char* type) try {
  return {200, harness::read_file(path, max_served_bytes), type};
} catch (const InputError& error) {
  return {404, std::string(error.what()) + '\n'};
}

}  // namespace

Site::Site(std::string host_name, const ModelFolder& models, const ResultShelf& shelf)
    : host_name_(std::move(host_name)), models_(models), shelf_(shelf), secret_(new_secret()), ticket_(new_secret()) {}

/// Any other name may be one that a stranger's DNS has pointed here. A tunnel may change the port.
bool Site::is_own_host(const WebRequest& request) const {
  const std::size_t colon = std::min(request.host.find(':'), request.host.size());
  const std::string name = request.host.substr(0, colon);
  if (request.host.find_first_not_of("0123456789", colon + 1) != std::string::npos) return false;
  const bool is_loopback = request.local_address.starts_with("127.");
  return name == request.local_address || same_name(name, host_name_) || (is_loopback && same_name(name, "localhost"));
}

WebResponse Site::respond(const WebRequest& request) {
  const bool is_own_origin = request.origin == "http://" + request.host;
  if (!is_own_host(request) || (!is_own_origin && (request.origin || request.wants_socket))) {
    return {403, "This request is for another host, or from another site.\n"};
  }
  const std::string path = request.target.substr(0, request.target.find('?'));
  const bool is_ticket = starts_with_secret(path, ticket_path()) && !std::exchange(is_ticket_used_, true);
  if (is_ticket || starts_with_secret(path + "/", page_path()) != starts_with_secret(path, page_path())) {
    return {.status = 303, .location = page_path()};
  }
  if (!starts_with_secret(path, page_path())) return not_found();
  return resource(unescaped(path.substr(page_path().size())), request);
}

WebResponse Site::resource(const std::string& name, const WebRequest& request) const {
  constexpr std::string_view models_prefix = "models/";
  if (name == "socket" && request.wants_socket) return {WebResponse::opens_socket};
  if (name.empty()) {
    return {200,
            reports::page_html(
                {.title = "Fairshot", .main = &reports::play_bundle, .socket_origin = "ws://" + request.host}),
            html_type};
  }
  if (name.starts_with(models_prefix)) {
    if (const auto model = models_.find(name.substr(models_prefix.size())))
      return file_response(*model, "model/gltf-binary");
  }
  const std::optional<std::filesystem::path> file = shelf_.find(name);
  if (!file) return not_found();
  return file_response(*file, file->extension() == ".html" ? html_type : "text/plain; charset=utf-8");
}

}  // namespace fairshot::playground
