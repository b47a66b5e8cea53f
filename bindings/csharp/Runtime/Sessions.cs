// Encrypted, authenticated connections over ENet. The handles' other members are generated.
using System;

namespace Fairshot
{
    public sealed unsafe partial class Transport : Handle
    {
        Transport(Creator create) => Create(create);

        /// <summary>A host's transport, on "HOST:PORT". With port 0 it takes any that is free.</summary>
        public static Transport Listen(string endpoint) => new Transport((created, error) =>
        {
            ListenDef def;
            Native.fairshot_init_listen_def(&def, (nuint)sizeof(ListenDef));
            def.Endpoint = Parse(endpoint);
            return Native.fairshot_enet_listen(&def, created, error);
        });

        /// <summary>A client's transport, to "HOST:PORT". It blocks while it resolves a name, and sends nothing
        /// yet.</summary>
        public static Transport ToHost(string endpoint) => new Transport((created, error) =>
        {
            Endpoint host = Parse(endpoint);
            return Native.fairshot_enet_to_host(&host, created, error);
        });

        static Endpoint Parse(string text)
        {
            Endpoint endpoint;
            Error error;
            fixed (byte* encoded = Utf8.Encode(text))
            {
                Native.Check(Native.fairshot_parse_endpoint(encoded, &endpoint, &error), &error);
            }
            return endpoint;
        }
    }

    /// <summary>A player's connection to a room.</summary>
    public sealed unsafe partial class Session : Handle
    {
        /// <summary>Without a fingerprint, the session waits after the briefing until Join is called.</summary>
        public Session(Transport transport, string token, ulong? gameFingerprint, SecretKey? seatKey = null)
        {
            Create((created, error) =>
            {
                (ulong fingerprint, SecretKey key) = (gameFingerprint ?? 0, seatKey ?? default);
                SessionDef def;
                Native.fairshot_init_session_def(&def, (nuint)sizeof(SessionDef));
                def.GameFingerprint = gameFingerprint.HasValue ? &fingerprint : null;
                def.SeatKey = seatKey.HasValue ? &key : null;
                fixed (byte* text = Utf8.Encode(token))
                {
                    def.Token = text;
                    return Native.fairshot_session_create(transport.Pointer, &def, created, error);
                }
            });
        }

        /// <summary>Passes every packet that has arrived to the client.</summary>
        public void ReceiveInto(Client client, double nowS)
        {
            for (Bytes packet = Receive(nowS); packet.Data != null; packet = Receive(nowS))
            {
                client.Receive(packet.Span, nowS);
            }
        }
    }

    /// <summary>One match on a host. Override Seat and Unseat to spawn and remove each player's entities.</summary>
    public class Room
    {
        public Room(Server server) => Server = server;

        public Server Server { get; }

        /// <summary>Returns Constants.NoClient if the room is full.</summary>
        public virtual ushort Seat(ulong user) => Server.AddClient();
        public virtual void Unseat(ushort client, DisconnectReason reason) => Server.RemoveClient(client);
        /// <summary>Writes what a player needs before loading the game, such as the map, and returns how many
        /// bytes.</summary>
        public virtual int WriteBriefing(Span<byte> buffer) => 0;
    }

    /// <summary>Admits the players who hold a token, and carries the packets of its rooms.</summary>
    public sealed unsafe partial class Host : Handle
    {
        public Host(Transport transport, SecretKey key, double seatHoldS = 120, IJobSystem jobs = null)
        {
            Create((created, error) =>
            {
                HostDef def;
                Native.fairshot_init_host_def(&def, (nuint)sizeof(HostDef));
                (def.Key, def.SeatHoldS, def.Jobs) = (key, seatHoldS, Adopt(jobs));
                return Native.fairshot_host_create(transport.Pointer, &def, created, error);
            });
        }

        /// <summary>Returns the room's id. A server has one room, whose exceptions its next call throws.</summary>
        public ulong OpenRoom(string name, Room room)
        {
            if ((room.Server.Room ??= room) != room)
            {
                throw new FairshotException(Result.InvalidArgument, "the server has another room");
            }
            RoomDef def;
            Native.fairshot_init_room_def(&def, (nuint)sizeof(RoomDef));
            def.Server = room.Server.Pointer;
            def.User = room.Server.User;
            (def.Seat, def.Unseat, def.Briefing) =
                (Callbacks.PointerTo("Seat"), Callbacks.PointerTo("Unseat"), Callbacks.PointerTo("Briefing"));
            ulong id;
            Error error;
            fixed (byte* text = Utf8.Encode(name))
            {
                def.Name = text;
                Check(Native.fairshot_host_open_room(Pointer, &def, &id, &error), &error);
            }
            return id;
        }
    }

    public unsafe partial struct SecretKey
    {
        /// <summary>From the system's secure random source. A game's backend and its hosts share one.</summary>
        public static SecretKey Generate()
        {
            SecretKey key;
            Error error;
            Native.Check(Native.fairshot_generate_key(&key, &error), &error);
            return key;
        }

        /// <summary>Reads 64 hexadecimal digits.</summary>
        public static SecretKey Parse(string text)
        {
            SecretKey key;
            Error error;
            fixed (byte* encoded = Utf8.Encode(text))
            {
                Native.Check(Native.fairshot_parse_key(encoded, &key, &error), &error);
            }
            return key;
        }

        /// <summary>A token admits one player to a room until it expires. The user 0 is anonymous.</summary>
        public readonly string MintToken(string room, ulong user, DateTimeOffset expires)
        {
            SecretKey key = this;
            byte* token = stackalloc byte[Constants.MaxTokenSize];
            Error error;
            fixed (byte* name = Utf8.Encode(room))
            {
                Native.Check(Native.fairshot_mint_token(&key, name, user, expires.ToUnixTimeSeconds(), token,
                    Constants.MaxTokenSize, &error), &error);
            }
            return Utf8.Decode(token);
        }
    }
}
