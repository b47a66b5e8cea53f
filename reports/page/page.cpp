#include "page/page.hpp"

#include <fmt/format.h>

namespace fairshot::reports {
namespace {

std::string html_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '<' ? "&lt;" : c == '&' ? "&amp;" : c == '"' ? "&quot;" : std::string(1, c);
  return escaped;
}

/// JSON has "<" only inside strings, where an escape means the same, and without one nothing can end the element.
void append_inert_json(std::string& html, std::string_view json) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    html.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  html += json;
}

}  // namespace

std::string page_html(const Page& page) {
  std::vector<const Bundle*> bundles = page.deferred;
  bundles.push_back(page.main);
  std::string allowed_scripts, styles;
  for (const Bundle* bundle : bundles) {
    allowed_scripts += fmt::format(" 'sha256-{}'", bundle->script_sha256);
    styles += bundle->style;
  }
  // A model's textures are read back from blobs.
  const std::string allowed_socket =
      page.socket_origin.empty() ? "" : "; connect-src 'self' blob: data: " + html_escaped(page.socket_origin);
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: blob:; style-src 'unsafe-inline'; script-src{}{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
</head>
<body data-page="{}">
<noscript>This page is drawn by a script of its own, which the browser or the server has blocked. Download the file and open it.</noscript>
)",
                                 allowed_scripts, allowed_socket, html_escaped(page.title), styles, page.main->name);
  for (const Page::Data& data : page.data) {
    html += fmt::format(R"(<script type="application/json" id="data-{}">)", html_escaped(data.name));
    append_inert_json(html, data.json);
    html += "</script>\n";
  }
  for (const Bundle* bundle : page.deferred) {
    html += fmt::format("<script type=\"text/plain\" id=\"deferred-{}\">{}</script>\n", bundle->name, bundle->script);
  }
  return html.append("<script>").append(page.main->script).append("</script>\n</body>\n</html>\n");
}

}  // namespace fairshot::reports
