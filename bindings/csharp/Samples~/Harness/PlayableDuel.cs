// Seats and a bot for the tutorial's duel. The game itself knows nothing of them.
using Fairshot;
using Fairshot.Testing;

sealed class PlayableDuel : Playable
{
    readonly double spacingM;

    public PlayableDuel(Game duel, Options world) : base(duel) => spacingM = world.Number("spacing_m", 30, 2, 200);

    public override void Seat(World world, in Player player)
    {
        var inLine = new Vec3d(player.Index % 2 * spacingM, player.Index / 2 * spacingM, 0);
        world.Spawn(0, new Craft { Position = player.HasSpawn ? player.Spawn : inLine }, player.Client);
    }

    public override Bot MakeBot(int kind, Options options, RandomStream random) =>
        new Ace(random, options.Number("shots_per_s", 5, 0.1, 10));

    // Only for the `play` command, in which a person takes a seat.
    public override ControlScheme ControlsOf(byte type) => new ControlScheme
    {
        Look = Look.Direction,
        ForwardLabel = "Thrust",
        Axes = { ("thrust", AxisSource.Run, 0), ("aim", AxisSource.Look, 0) },
        Buttons = { new Button("Fire", "fire", "Mouse0", "Space") { Pad = Pad.RightTrigger } },
    };

    public override void DescribeHud(Client client, in Drawn self, Hud hud)
    {
        hud.AddGauge("Hits taken", self.Entity.As<Craft>().HitsTaken);
        hud.AddWeapon(0, "Laser", ready: 1 - self.Entity.As<Craft>().ReloadTicks / 6f);
    }
}

/// <summary>Jinks at full thrust, and shoots at the nearest craft where it is drawn.</summary>
sealed class Ace : Bot<Controls>
{
    readonly double shotsPerS;
    RandomStream random; // Not readonly, or each draw would be made from a copy.
    double nextJinkS, nextShotS;

    public Ace(RandomStream random, double shotsPerS) => (this.random, this.shotsPerS) = (random, shotsPerS);

    public override void Play(Client client, double nowS, ref Controls controls)
    {
        if (nowS >= nextJinkS)
        {
            nextJinkS = nowS + 0.3 + random.Uniform();
            uint corner = random.Below(4);
            controls.Thrust = new Vec3f(corner % 2 == 0 ? 1 : -1, corner / 2 == 0 ? 1 : -1, 0);
        }
        if (nowS < nextShotS) return;

        Vec3d own = default, nearest = default;
        foreach (ref readonly Drawn craft in client.Frame)
        {
            if (craft.Entity.Owner == client.Id) own = craft.Pose.Position;
        }
        foreach (ref readonly Drawn craft in client.Frame)
        {
            Vec3d line = craft.Pose.Position - own;
            if (line.Length > 0 && (nearest.Length == 0 || line.Length < nearest.Length)) nearest = line;
        }
        if (nearest.Length == 0) return;
        controls.Aim = (Vec3f)(nearest * (1 / nearest.Length));
        controls.Fire = 1;
        nextShotS = nowS + 1 / shotsPerS;
    }
}
