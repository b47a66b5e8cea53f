#include <gmock/gmock.h>

#include "server/world/entity_store.hpp"
#include "support/shooting_range.hpp"

namespace fairshot::detail {
namespace {

TEST(Validator, NamesTheInvariantThatDamageBreaks) {
  const std::vector<std::pair<std::string, void (*)(Entity&)>> damages = {
      {"final_tick <= newest", [](Entity& entity) { entity.final_tick += 5; }},
      {"controlled_.contains", [](Entity& entity) { entity.controller = no_client; }},
      {"last_change < entries_.end()", [](Entity& entity) { entity.last_change += 9; }},
      {"holds(newest)", [](Entity& entity) { entity.states.clear(); }}};
  for (const auto& [invariant, damage] : damages) {
    const testing::ShootingRange game;
    const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
    EntityStore store(context, 0);
    const testing::Pawn pawn;
    Entity& entity = *store.spawn(context.types[0], &pawn, 0, 0);
    Vector<Entity*> awake;
    store.begin_tick(awake);
    for (Entity* each : awake) each->start_step(store.tick());
    EXPECT_FALSE(store.validate());
    damage(entity);
    EXPECT_THAT(store.validate().value_or(Error{}).message, ::testing::HasSubstr(invariant));
  }
}

}  // namespace
}  // namespace fairshot::detail
