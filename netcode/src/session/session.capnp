@0xc3d0acf6b575cf2f;
# The messages of a session, apart from the game's own packets. docs/reference/protocol.md gives their framing.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("fairshot::detail::session_wire");

struct Greeting {
  # In the clear, before there are keys.

  clientKey @0 :Data;  # The client's X25519 public key, new for each connection. The host's answers repeat it.
  union {
    hello :group {
      ticket @1 :Data;  # From the token.
      proof @2 :Data;   # Shows that the sender holds the token's secret.
    }
    offer :group {
      hostKey @3 :Data;  # The host's X25519 public key, new for each connection.
      proof @4 :Data;
    }
    badToken @5 :Void;
  }
}

struct Control {
  # Sealed.

  union {
    join :group {
      seatKey @0 :Data;        # Chosen by the client. The first to join with a token owns its seat.
      instance @1 :UInt64;     # Random, and new for each client object.
      attempt @2 :UInt32;      # Rises with each of that object's connections.
      resuming @3 :Bool;       # That object has had the seat, and is of no use on another.
      briefingOnly @4 :Bool;   # Asks for the briefing, not yet for a seat.
      fingerprint @5 :UInt64;  # Of the game's description.
    }
    briefing @6 :Data;
    goodbye :group {
      reason @7 :UInt8;         # A DisconnectReason.
      fingerprint @8 :UInt64;  # The room's, with wrong_game.
    }
  }
}
