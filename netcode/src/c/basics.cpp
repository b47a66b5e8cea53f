#include <bit>
#include <type_traits>

#include "fairshot/basics.hpp"
#include "fairshot/c/basics.h"
#include "fairshot/random.hpp"

using fairshot::Random;

namespace {

template <typename Draw>
std::invoke_result_t<Draw, Random&> draw_from(fairshot_random* random, Draw draw) {
  if (random == nullptr) return 0;
  auto stream = std::bit_cast<Random>(*random);
  const auto value = draw(stream);
  *random = std::bit_cast<fairshot_random>(stream);
  return value;
}

}  // namespace

uint32_t fairshot_entity_value(fairshot_entity entity) {
  const fairshot::EntityId id{entity.slot, entity.generation};
  return id ? id.value() : 0;
}

// As `Random`'s constructor, which takes only a list that is fixed at compile time.
fairshot_random fairshot_random_from(const uint64_t* keys, size_t count) {
  fairshot_random random{0};
  for (size_t i = 0; keys != nullptr && i < count; ++i) random = {fairshot_random_next(&random) ^ keys[i]};
  return {fairshot_random_next(&random)};
}

uint64_t fairshot_random_key(const char* purpose) { return purpose != nullptr ? Random::key(purpose) : 0; }

uint64_t fairshot_random_next(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.next(); });
}

double fairshot_random_uniform(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.uniform(); });
}

uint32_t fairshot_random_below(fairshot_random* random, uint32_t count) {
  return draw_from(random, [&](Random& stream) { return count > 0 ? stream.below(count) : 0; });
}

double fairshot_random_normal(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.normal(); });
}
