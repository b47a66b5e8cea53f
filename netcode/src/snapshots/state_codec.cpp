#include "snapshots/state_codec.hpp"

#include <hwy/base.h>

#include "snapshots/state_walk.hpp"

namespace fairshot::detail {
namespace {

struct LaneWriter {
  static constexpr bool studies = false;

  template <typename IsSet>
  bool flag(IsSet is_set) {
    const bool set = is_set();
    out.flag(set);
    return set;
  }
  void lane(int /*index*/, Lane value, Lane expected, int order) {
    out.golomb(zigzag(wrapping_add(value, -std::int64_t{expected})), order);
  }

  BitWriter out;
};

struct LaneReader {
  static constexpr bool studies = false;

  template <typename IsSet>
  bool flag(IsSet /*is_set*/) {
    return in.flag();
  }
  void lane(int /*index*/, Lane& value, Lane expected, int order) {
    value = wrapping_add(expected, unzigzag(in.golomb(order)));
  }

  BitReader in;
};

}  // namespace

StateCodec::StateCodec(const Quantiser& quantiser, int tick_hz)
    : quantiser_(quantiser),
      lane_count_(header_lanes + quantiser.lane_count()),
      layout_(quantiser, tick_hz),
      plain_(StateModel::plain(layout_)),
      whole_(StateModel::whole(layout_)) {
  assert(lane_count_ <= std::tuple_size_v<SentLanes> && tick_hz > 0);
}

const SentLanes& StateCodec::no_baseline() {
  static constexpr SentLanes zeros{};
  return zeros;
}

// Each coder has its own copy of the stream, which can then stay in registers.
HWY_FLATTEN void StateCodec::write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed,
                                   const StateModel* learned) const {
  LaneWriter writer{out};
  StateWalk(layout_, model(learned, elapsed), writer, state, baseline, elapsed).walk();
  out = writer.out;
  if (!quantiser_.containers().empty())
    write_containers(out, quantiser_, state + header_lanes, baseline + header_lanes);
}

HWY_FLATTEN void StateCodec::read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed,
                                  const StateModel* learned) const {
  LaneReader reader{in};
  std::copy_n(baseline, lane_count_, state);
  StateWalk(layout_, model(learned, elapsed), reader, state, baseline, elapsed).walk();
  in = reader.in;
  if (!quantiser_.containers().empty()) read_containers(in, quantiser_, state + header_lanes);
}

}  // namespace fairshot::detail
