// Encrypted, authenticated connections over ENet or UDP. The handles' other members are generated.
using System;

namespace Fairshot
{
    /// <summary>What a transport speaks. Both ends must use the same.</summary>
    public enum Protocol
    {
        /// <summary>ENet, which has only IPv4.</summary>
        Enet,
        /// <summary>Plain UDP, over IPv6 and IPv4.</summary>
        Udp,
    }

    public sealed unsafe partial class Transport : Handle
    {
        Transport(Creator create) => Create(create);

        /// <summary>A host's transport, on "HOST:PORT" or "[IPV6]:PORT". With port 0 it takes any that is
        /// free.</summary>
        public static Transport Listen(string endpoint, Protocol protocol = Protocol.Enet) =>
            new Transport((created, error) =>
            {
                ListenDef def;
                Native.fairshot_init_listen_def(&def, (nuint)sizeof(ListenDef));
                def.Endpoint = Parse(endpoint);
                return protocol == Protocol.Udp ? Native.fairshot_udp_listen(&def, created, error)
                    : Native.fairshot_enet_listen(&def, created, error);
            });

        /// <summary>A client's transport. It blocks while it resolves a name, and sends nothing yet.</summary>
        public static Transport ToHost(string endpoint, Protocol protocol = Protocol.Enet) =>
            new Transport((created, error) =>
            {
                Endpoint host = Parse(endpoint);
                return protocol == Protocol.Udp ? Native.fairshot_udp_to_host(&host, created, error)
                    : Native.fairshot_enet_to_host(&host, created, error);
            });

        /// <summary>One transport of several, which it keeps alive. A host accepts players on all of them, and a client
        /// dials them in turn.</summary>
        public static Transport Combine(params Transport[] transports) => new Transport((created, error) =>
        {
            fixed (IntPtr* pointers = Array.ConvertAll(transports, each => each.Pointer))
            {
                return Native.fairshot_transport_combine(pointers, (nuint)transports.Length, created, error);
            }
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
        /// <summary>Override it in place of Seat to read the data in the player's token.</summary>
        public virtual ushort Admit(ulong user, NativeSpan<byte> tokenData) => Seat(user);
        public virtual void Unseat(ushort client, DisconnectReason reason) => Server.RemoveClient(client);
        /// <summary>Writes what a player needs before loading the game, such as the map, and returns how many
        /// bytes.</summary>
        public virtual int WriteBriefing(Span<byte> buffer) => 0;
    }

    /// <summary>A join, a refusal or the release of a seat.</summary>
    public sealed unsafe class HostEvent
    {
        internal HostEvent(in SessionEvent own)
        {
            (Kind, Reason, Client, User) = (own.Kind, own.Reason, own.Client, own.User);
            (Room, Address) = (Utf8.Decode(own.Room), Utf8.Decode(own.Address));
        }

        public SessionEventKind Kind { get; }
        /// <summary>Why it was refused, or ended.</summary>
        public DisconnectReason Reason { get; }
        /// <summary>There is none for a refusal.</summary>
        public ushort Client { get; }
        public ulong User { get; }
        /// <summary>The name in the token. It is empty if the token could not be read.</summary>
        public string Room { get; }
        /// <summary>Where the player last connected from, or empty.</summary>
        public string Address { get; }
    }

    /// <summary>Admits the players who hold a token, and carries the packets of its rooms.</summary>
    public sealed unsafe partial class Host : Handle
    {
        /// <param name="name">A token that lists hosts is accepted only if this is among them.</param>
        public Host(Transport transport, SecretKey key, double seatHoldS = 120, IJobSystem jobs = null,
            string name = null)
        {
            Create((created, error) =>
            {
                HostDef def;
                Native.fairshot_init_host_def(&def, (nuint)sizeof(HostDef));
                (def.Key, def.SeatHoldS, def.Jobs) = (key, seatHoldS, Adopt(jobs));
                def.User = User;
                def.OnEvent = Callbacks.PointerTo("OnEvent");
                fixed (byte* text = Utf8.Encode(name))
                {
                    def.Name = text;
                    return Native.fairshot_host_create(transport.Pointer, &def, created, error);
                }
            });
        }

        /// <summary>Is told of each join, refusal and release of a seat.</summary>
        public Action<HostEvent> OnEvent { get; set; }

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
            (def.Admit, def.Unseat, def.Briefing) =
                (Callbacks.PointerTo("Admit"), Callbacks.PointerTo("Unseat"), Callbacks.PointerTo("Briefing"));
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
        /// <param name="data">The game's own, for Room.Admit. The player can neither read nor change it.</param>
        /// <param name="hosts">The names of the hosts that may accept it. With none, any with the key may.</param>
        public readonly string MintToken(string room, ulong user, DateTimeOffset expires, byte[] data = null,
            params string[] hosts)
        {
            using var schema = new Schema();
            TokenDef def;
            Native.fairshot_init_token_def(&def, (nuint)sizeof(TokenDef));
            def.Room = schema.Keep(room);
            def.Data = schema.Keep(data ??= new byte[0]);
            def.Hosts = schema.Keep(hosts ??= new string[0]);
            (def.DataSize, def.HostCount) = ((nuint)data.Length, (nuint)hosts.Length);
            (def.User, def.ExpiresUnixS) = (user, expires.ToUnixTimeSeconds());
            SecretKey key = this;
            byte* token = stackalloc byte[Constants.MaxExtendedTokenSize];
            Error error;
            Native.Check(
                Native.fairshot_mint_extended_token(&key, &def, token, Constants.MaxExtendedTokenSize, &error), &error);
            return Utf8.Decode(token);
        }
    }
}
