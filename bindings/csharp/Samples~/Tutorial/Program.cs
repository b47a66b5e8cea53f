// Two players join a C++ host. It prints its address and their tokens, which this program reads from its input.
using System;
using System.Diagnostics;
using System.Threading;
using Fairshot;

sealed class Player : IDisposable
{
    readonly Transport transport;
    public readonly Session Session;
    public readonly Client Client;
    public int ConfirmedHits;

    public Player(Game game, string address, string token)
    {
        transport = Transport.ToHost(address);
        Session = new Session(transport, token, game.Fingerprint);
        Client = new Client(game);
    }

    public void RunFrame(int frame, double nowS)
    {
        Session.ReceiveInto(Client, nowS);
        Client.Update(nowS, Play(frame));
        Session.Send(Client.Outgoing);
        Session.Flush(nowS);
        // A real game draws Client.Frame here, and shows each hit as soon as it is predicted.
        foreach (ref readonly HitEvent hit in Client.Hits)
        {
            if (hit.Verdict == Verdict.Confirmed && hit.WasPredicted) ++ConfirmedHits;
        }
    }

    // Stands in for a person: weaves, aims at the other craft as it is drawn, and now and then fires.
    Controls Play(int frame)
    {
        Vec3d line = default;
        foreach (ref readonly Drawn craft in Client.Frame)
        {
            line += craft.Pose.Position * (craft.Entity.Owner == Client.Id ? -1 : 1);
        }
        return new Controls
        {
            Thrust = new Vec3f(0, (frame + 40 * Client.Id) % 200 < 100 ? 1 : -1, 0),
            Aim = ((Vec3f)line).Normalised,
            Fire = (byte)(Client.Frame.Length == 2 && frame % 25 == 0 ? 1 : 0),
        };
    }

    public void Dispose()
    {
        Client.Dispose();
        Session.Dispose();
        transport.Dispose();
    }
}

static class Program
{
    static int Main()
    {
        var game = new Duel();
        string address = Console.ReadLine();
        using var first = new Player(game, address, token: Console.ReadLine());
        using var second = new Player(game, address, token: Console.ReadLine());
        Player[] players = { first, second };
        var clock = Stopwatch.StartNew();
        bool IsOpen(Player player) => player.Session.Status != SessionStatus.Closed;
        for (int frame = 0; frame < 3000 && Array.Exists(players, IsOpen); ++frame)
        {
            Thread.Sleep(10);
            bool isOver = first.ConfirmedHits >= 3 && second.ConfirmedHits >= 3;
            foreach (Player player in players)
            {
                if (isOver) player.Session.Leave();
                player.RunFrame(frame, clock.Elapsed.TotalSeconds);
            }
        }
        foreach (Player player in players)
        {
            Console.WriteLine($"{player.ConfirmedHits} hits confirmed. {player.Session.Explanation}");
        }
        return first.ConfirmedHits >= 3 && second.ConfirmedHits >= 3 ? 0 : 1;
    }
}
