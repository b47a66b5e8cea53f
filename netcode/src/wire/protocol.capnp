# The game protocol. docs/reference/protocol.md gives the head of a client's packet, and the bit streams in Data fields.
@0xd3a1c65be07f4291;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("fairshot::protocol");

# What only some of a client's packets have.
struct Rider {
  welcomeDigest @0 :UInt32;  # Of the welcome that this answers, until a snapshot has arrived; then 0.
  timeRevision @1 :UInt32;   # Of the map of time that the client has, in answer to one; else 0.
  firstMessage @2 :UInt64;   # The number of the first record in `messages`.
  messages @3 :Data;
  parcel @4 :Parcel;
}

struct Downstream {
  epoch @0 :UInt32;  # New for each client that takes a seat, and rising.

  union {
    welcome :group {
      protocol @1 :UInt16;  # Keeps its place in every version.
      fingerprint @2 :UInt64;
      seed @3 :UInt64;
      client @4 :UInt16;
      settings @5 :Data;  # A Float64 for each setting.
      firstSpawnSlot @26 :UInt16 = 0xffff;  # Of the 32 that are kept for this client's predicted spawns.
      nonce @27 :UInt32;  # Tells this server from an earlier one with the same seed and settings.
    }
    snapshot :group {
      settledLag @6 :UInt16;     # Ticks from the last settled input to this snapshot.
      number @7 :UInt64;
      echoSequence @8 :UInt32;   # The low bits of the sequence number of the packet that arrived last,
      echoHold @9 :Int32;        # and the time from its arrival to this snapshot's tick, in 256ths of a tick.
      inputAck @10 :UInt64;      # One more than the tick of the newest input received; 0 for none.
      messageAck @11 :UInt64;
      firstEvent @12 :UInt64;    # The number of the first record in `events`.
      laterEvents @13 :UInt32;   # How many events exist from that one on.
      entities @14 :Data;
      events @15 :Data;

      # For the client's statistics. Some snapshots have them.
      hasReport @16 :Bool;
      lossUp @17 :UInt8;         # In 255ths.
      inputMarginMs @18 :Int16;
      guessedInputs @19 :UInt64;
      clamps @20 :UInt64;
      missedEvents @21 :UInt64;

      skipped @22 :UInt8;        # How many regular snapshots just before this one the server held back.
      extraLeadMs @23 :UInt16;   # How much earlier than it needs them the server wants inputs, to even the match.
      introducedLag @24 :UInt16; # With this snapshot, the client has all that was relevant so many snapshots before.
      timeline @25 :UInt16;      # The client's timeline that `inputAck` is about.
      foregroundLag @29 :UInt8;  # One more than `introducedLag` would be without a backlog; 0 if it has none.
    }
    bulletin @28 :Bulletin;
  }
}

# What only some games need goes in the structs below, so that it costs the others nothing.

# A packet that the server sends beside its snapshots.
struct Bulletin {
  parcel @0 :Parcel;
  afterSnapshot @1 :UInt64;  # One more than the snapshot that reliable messages wait for; 0 for none.
  pulse @2 :Pulse;
}

# Tells a client of a change of time scale, and times its link while snapshots are rare.
struct Pulse {
  echoSequence @0 :UInt32;   # The low bits of the sequence number of the packet that arrived last,
  echoArrival @1 :Float64;   # when it arrived, in unscaled ticks,
  echoHold @2 :Float32;      # and how many of them ago that was.
  timeRevision @3 :UInt32;
  timeMap @4 :Data;          # Until the client acknowledges the revision.
  messageAck @5 :UInt64;     # These three are as in a snapshot.
  firstEvent @6 :UInt64;
  events @7 :Data;
}

# Acknowledgements and fragments of the channels.
struct Parcel {
  sequence @0 :UInt32;       # Counts the parcels that have fragments, from 1. It is 0 in any other.
  heardSequence @1 :UInt32;  # The greatest that has arrived from the peer,
  heldMs @2 :UInt16;         # and how long ago.
  heardBytes @3 :UInt32;     # Of all those that have arrived: their two streams, and 96 for each.
  heads @4 :Data;
  payload @5 :Data;
}
