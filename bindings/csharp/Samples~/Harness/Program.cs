// The fairshot command, with the tutorial's duel as its default game.
using Fairshot.Testing;

return Harness.Run(args, new GameMaker("duel", (setup, world) => new PlayableDuel(new Duel(), world)));
