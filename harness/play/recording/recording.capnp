# A recording is a run of `Entry` messages in Cap'n Proto's stream framing, compressed as a run of Zstandard frames.
# The first entry is the header. Fields and kinds of entry may be added; `format` rises only when older releases would
# misread a file.
#
# Times are in ticks, on the server's timeline. Lengths are metres, and z is up.
# A point is 3 numbers. A pose is 7: a point, then a quaternion as x, y, z, w.
# A client is a place in `Header.clients`, or -1.
@0xd3a1c6f0b47e9a25;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("fairshot::harness::stored");

const signature :UInt64 = 0x544f485352494146;  # "FAIRSHOT"
const format :UInt32 = 1;

struct Entry {
  union {
    end @0 :Void;  # Absent from a recording that was cut short.
    header @1 :Header;
    frame @2 :Frame;
    round @3 :Round;
    reading @4 :Reading;
  }
}

struct Header {
  signature @0 :UInt64;
  format @1 :UInt32;
  caseId @2 :Text;
  game @3 :Text;
  policy @4 :Text;
  seed @5 :UInt64;
  tickHz @6 :UInt32;
  fairDistance @7 :Float64;
  clients @8 :List(Text);  # Each one's group.
  types @9 :List(EntityType);
  weapons @10 :List(Text);
  outcomes @11 :List(Text);
  ground @12 :Ground;
  blocks @13 :List(Block);
  fieldHalfSize @14 :List(Float64);
  # It was made from a server's flight recording. What a client saw is then its own word, its rounds are the server's,
  # and nothing is known of `Round.trueTarget`.
  fromServer @15 :Bool;
}

struct Ground {
  cell @0 :Float64;
  columns @1 :UInt32;
  heights @2 :List(Float32);
}

struct Block {
  pose @0 :List(Float64);
  halfSize @1 :List(Float32);
}

struct EntityType {
  name @0 :Text;
  hull @1 :List(Part);
  innards @2 :List(Part);
  markerRadius @3 :Float32;
  eye @4 :List(Float32);  # A point, for bodies that have no eye of their own.
  canopy @5 :Int32 = -1;  # A place in `hull`.
}

struct Part {
  enum Shape { box @0; sphere @1; capsule @2; }

  name @0 :Text;
  shape @1 :Shape;
  placing @2 :List(Float32);  # 11 numbers: a pose, `fairshot::Part::size_m`, and 1 if it is enabled.
  carrier @3 :UInt16;         # For an innard, the place in `hull` whose frame it is in.
}

# The truth at a final tick, or a frame that a client drew.
struct Frame {
  client @0 :Int16 = -1;
  time @1 :Float64;
  bodies @2 :List(Body);
}

# The true state of an entity with no position, in words. It holds until that entity's next reading.
struct Reading {
  time @0 :Float64;
  id @1 :UInt32;
  title @2 :Text;  # Empty once the entity is gone.
  lines @3 :List(Text);
}

struct Body {
  id @0 :UInt32;
  type @1 :UInt8;
  teleports @2 :UInt8;
  owner @3 :Int16 = -1;
  alive @4 :Bool = true;
  teleported @5 :Bool;         # As `Drawn::teleported`, in a client's frame.
  pose @6 :List(Float64);
  previous @7 :List(Float64);  # As `Drawn::previous_pose`, in a client's frame.
  eye @8 :List(Float32);       # A pose, in the body's frame.
  moved @9 :List(Float32);     # For each part that is not at rest: its place in the hull, then its placing.
}

# It is stored when its verdict is known, which is up to `latest_verdict_s` after its flight could have ended. A round
# with several victims is stored once for each.
struct Round {
  client @0 :Int16 = -1;
  shooter @1 :UInt32;
  number @2 :UInt64;  # As in shots.csv.
  weapon @3 :UInt8;
  time @4 :Float64;   # Of firing.
  scored @5 :Bool;    # False in the warm-up, for a room's own bots, and for the other rounds of a clip.
  cause @6 :Text;     # Absent unless it was unfair.
  clientFired @7 :Bool;
  serverFired @8 :Bool;
  flight @9 :Flight;         # The client's, if it fired.
  serverFlight @10 :Flight;  # Stored if there is no other, or the round was plain and unfair.
  seen @11 :Strike;
  registered @12 :Strike;
  trueTarget @13 :UInt32;       # What it would have hit among true poses, or 0.
  gap @14 :Float64;             # The most that the two sides and the truth lay apart. It ranks unfair rounds.
  muzzleGap @15 :Float64 = -1;  # Here and below, a negative figure is unknown.
  confirmMs @16 :Float64 = -1;
  drift @17 :Float64 = -1;      # Between the two sides' rounds, at the hit.
  overkill @18 :Bool;           # Seen to hit a target that its shooter had already killed, so neither fair nor unfair.
  feltCovered @19 :Bool;        # On its own screen, the victim was in cover when it learned of the hit.
  firedBy @20 :UInt32;          # What `shooter` spawned, such as a grenade, if that fired the round. Otherwise 0.
  unreported @21 :Bool;         # The client never told the server what it saw.
}

struct Flight {
  time @0 :Float64;
  origin @1 :List(Float64);
  # 7 numbers for each knot of a cubic Hermite curve: ticks since `time`, the way from `origin`, and metres a second.
  # An instant round has two knots, and more if it bounced or burst, all at the same time.
  knots @2 :List(Float32);
  area @3 :Area;  # Absent unless the round was a swing, or is known to have burst.
}

# A blast's sphere, or a swing's cone.
struct Area {
  time @0 :Float64;
  centre @1 :List(Float64);
  radius @2 :Float32;
  axis @3 :List(Float32);  # A unit vector. It is empty for a blast.
  halfAngle @4 :Float32;   # In radians.
}

struct Strike {
  time @0 :Float64;
  point @1 :List(Float64);
  target @2 :Body;  # As drawn, or as judged, at that instant.
  part @3 :UInt16;  # A place in its hull.
  outcome @4 :UInt8;
  covered @5 :Bool;
  ghost @6 :Float64 = -1;    # From `point` to the same point of the true pose.
  offView @7 :Float64 = -1;  # From `point` to the same point of the drawn pose.
  path @8 :Path;
  pointInPart @9 :List(Float32);  # In the frame of `part`. Without it, that follows from `point` and `target`.
  from @10 :List(Float64);        # As `fairshot::Hit::from`. Without it, that is the muzzle.
  defended @11 :Bool;             # The victim's true shield was in the way.
}

# As `fairshot::HitPath`. Lines are pairs of points.
struct Path {
  round @0 :List(Float32);
  spall @1 :List(Float32);
  fragments @2 :List(Float32);
  plates @3 :List(Float32);
  burst @4 :List(Float32);  # A point and a radius.
  harmed @5 :List(UInt16);
  notes @6 :List(Text);
  harmedParts @7 :List(UInt16);
}
