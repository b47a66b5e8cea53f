// Who may fetch what.
#include "site/site.hpp"

#include "arcade_hall.hpp"

namespace fairshot::playground {
namespace {

class SiteAccess : public ::testing::Test {
 protected:
  WebResponse get(const std::string& target, const std::string& host = "127.0.0.1:80",
                  const std::optional<std::string>& origin = {}, bool wants_socket = false) {
    return site_.respond({target, host, origin, "127.0.0.1", wants_socket});
  }

  Hall hall_{"arena"};
  Site site_{"127.0.0.1", hall_.models, hall_.shelf};
  std::string page_ = site_.page_path();
};

TEST_F(SiteAccess, EveryAddressNeedsTheSecret) {
  EXPECT_EQ(page_.size(), 34U);
  EXPECT_NE(page_, Site("127.0.0.1", hall_.models, hall_.shelf).page_path());
  EXPECT_THAT(get(page_ + "?a=b").body, HasSubstr("default-src 'none'"));
  EXPECT_EQ(get(page_.substr(0, 33)).location, page_);
  std::string near_miss = page_;
  near_miss[32] ^= 1;
  for (const std::string& target :
       {std::string(), std::string("/"), std::string("/socket"), page_.substr(0, 32), near_miss}) {
    const WebResponse response = get(target);
    EXPECT_EQ(response.status, 404U) << target;
    EXPECT_EQ(response.location, "");
  }
}

TEST_F(SiteAccess, TheTicketLeadsToThePageOnce) {
  EXPECT_EQ(get(site_.ticket_path(), "other.example").status, 403U);
  EXPECT_EQ(get(site_.ticket_path()).location, page_);
  EXPECT_EQ(get(site_.ticket_path()).status, 404U);
}

TEST_F(SiteAccess, ChecksTheHostAndTheOrigin) {
  EXPECT_EQ(get(page_, "localhost:8000").status, 200U);
  for (const char* host : {"", "other.example:80", "127.0.0.1.example", "127.0.0.1:80; script-src *", "10.0.0.1"}) {
    EXPECT_EQ(get(page_, host).status, 403U) << host;
  }
  const auto open_from = [&](const std::optional<std::string>& origin) {
    return get(page_ + "socket", "127.0.0.1:80", origin, true).status;
  };
  EXPECT_EQ(open_from("http://127.0.0.1:80"), 101U);
  for (const char* origin : {"http://127.0.0.1:81", "https://other.example", "null", ""})
    EXPECT_EQ(open_from(origin), 403U);
  EXPECT_EQ(open_from(std::nullopt), 403U);
}

TEST_F(SiteAccess, ServesOnlyTheFilesThatWereOffered) {
  hall_.folder.write("models/my tank.glb", "glTF");
  hall_.folder.write("models/notes.txt", "private");
  hall_.folder.write("outside.glb", "private");
  Tab& tab = hall_.join();
  hall_.play(1);
  EXPECT_THAT(get(page_ + hall_.end(tab)["inputs"].get<std::string>()).body, HasSubstr("fairshot inputs"));
  EXPECT_EQ(get(page_ + "models/my%20tank.glb").body, "glTF");
  for (const char* name :
       {"models/notes.txt", "models/../outside.glb", "models/..%2foutside.glb", "models/", "models/%",
        "results/1/summary.json", "results/1/../../outside.glb", "results/2/report.html"}) {
    EXPECT_EQ(get(page_ + name).status, 404U) << name;
  }
}

}  // namespace
}  // namespace fairshot::playground
