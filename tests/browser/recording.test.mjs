// From a match to what the viewer would draw, with no browser: its own reader, against the scorer's results.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fairshot, pages, require, scratch } from "./rig.mjs";

const modules = [
  "data/areas",
  "data/payload",
  "data/recording",
  "../render/pose",
  "data/flights",
  "data/strikes",
  "instant",
  "player",
  "cameras",
];
require("esbuild").buildSync({
  stdin: {
    contents: modules.map((name) => `export * from "./${name}";`).join(""),
    resolveDir: join(pages, "src/replay"),
  },
  bundle: true,
  format: "cjs",
  outfile: join(scratch, "reader.cjs"),
});
const {
  Cameras,
  Instant,
  Player,
  Recording,
  endOf,
  firstStrike,
  outlineOf,
  pointOf,
  samePoint,
  stretchOf,
  unpack,
} = require(join(scratch, "reader.cjs"));

function play(name, scenario) {
  writeFileSync(join(scratch, `${name}.toml`), `seeds = 1\n${scenario}`);
  fairshot(["run", `${name}.toml`, "--record", "--out", name]);
  const files = (folder) => readdirSync(join(scratch, name, folder)).map((file) => join(scratch, name, folder, file));
  const [result] = JSON.parse(readFileSync(join(scratch, name, "summary.json"), "utf8")).cases;
  const clips = Object.keys(result.causes).length > 0 ? files("clips") : [];
  return { result, file: files("recordings")[0], clips };
}

async function open(file) {
  fairshot(["view", file, "--out", "page.html"]);
  const [, payload] = readFileSync(join(scratch, "page.html"), "utf8").match(/id="data-replay">"([^"]*)"/);
  return new Recording(await unpack(payload));
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** How far the viewer's own figure lies from the scorer's, for the point hit as drawn and on the true pose. */
function errors(recording, { client, seen }) {
  const [drawn, truly] = [client, -1].map((view) => recording.views.get(view).body(seen.target.id, seen.time));
  const away = (body) => (body ? samePoint(body.kind, seen, body.now).distanceTo(pointOf(seen.point)) : Infinity);
  return { drawn: away(drawn), ghost: Math.abs(away(truly) - seen.ghost) };
}

const games = {
  dogfight: "duration_s = 14\nworld = { centre_x_m = 400000 }",
  tanks: "duration_s = 8",
  infantry: "duration_s = 6",
  arena: "duration_s = 10",
  space: "duration_s = 15",
};
for (const [game, keys] of Object.entries(games)) {
  test(`a recording of ${game} holds what the scorer saw`, async () => {
    const clients = "[[clients]]\ncount = 6\nframe_hz = 90\nlink = { rtt_ms = 200 }";
    const scenario = `game = "${game}"\nlethal = false\nnetcode = { policy = "rewind" }\n${keys}\n${clients}`;
    const { result, file, clips } = play(game, scenario);
    const recording = await open(file);
    assert.equal(recording.scored.length, result.metrics.contested);
    const causes = {};
    for (const { cause } of recording.unfair) causes[cause] = (causes[cause] ?? 0) + 1;
    assert.deepEqual(causes, result.causes);
    assert.equal(recording.views.size, 7);

    const seen = recording.scored.filter((round) => round.seen);
    const close = 0.005 * recording.kinds[0].radius;
    assert.ok(median(seen.map((round) => errors(recording, round).drawn)) < close);
    // The line to the truth is as long as the panel says, whatever the target has done with its parts since.
    for (const round of seen.filter(({ cause }) => cause !== "target_dead")) {
      assert.ok(errors(recording, round).ghost < 0.005, `${errors(recording, round).ghost} m at ${round.seen.time}`);
    }
    for (const { flight, seen: strike } of seen) {
      assert.ok(Math.abs(endOf(flight) - strike.time) < 1e-3);
      assert.ok(stretchOf(flight, -Infinity, Infinity, 60).at(-1).distanceTo(pointOf(strike.point)) < 2e-3);
    }

    const clipped = [];
    for (const path of clips) {
      const clip = await open(path);
      const [round] = clip.unfair;
      clipped.push(round.cause);
      const gaps = recording.unfair.filter(({ cause }) => cause === round.cause).map(({ gap }) => gap);
      assert.equal(round.gap, Math.max(...gaps));
      const { time, target } = firstStrike(round);
      assert.ok(clip.payload.from < time - 55 && clip.payload.to > time + 25);
      const [cut, whole] = [clip, recording].map(({ truth }) => truth.body(target.id, time).now);
      assert.deepEqual(cut, whole);
      assert.ok(clip.views.get(round.client).body(target.id, time) && clip.truth.at(time).size <= 4);
    }
    assert.deepEqual(clipped.sort(), Object.keys(causes).sort());
    for (const { seen, registered, verdict } of recording.unfair) {
      const { target } = seen ?? registered;
      assert.match(verdict.summary, target.owner < 0 ? new RegExp(` ${target.id}\\b`) : /client \d+'s/);
    }
    if (game === "tanks") {
      const paths = seen.flatMap((round) => round.registered?.path ?? []);
      assert.ok(paths.some(({ burst, spall, harmed }) => burst.length > 0 && spall.length > 0 && harmed.length > 0));
      for (const { notes, harmed, harmedParts } of paths) {
        const { innards, hull } = recording.header.types[0];
        const marked = [...harmed.map((place) => innards[place]), ...harmedParts.map((place) => hull[place])];
        const listed = notes.flatMap((note) => note.match(/^(.*): [1-9]\d* of \d+ hit points/)?.[1] ?? []);
        assert.deepEqual(new Set(marked.map(({ name }) => name)), new Set(listed));
      }
      assert.ok(paths.some(({ harmedParts }) => harmedParts.length > 0));
      const turrets = [60, 400].map((time) => [...recording.truth.at(time).values()][0].now.parts);
      assert.notDeepEqual(...turrets);
    }
  });
}

test("an outline lies on its sphere, and a swing's within its cone", () => {
  const centre = [400000, 2, 3];
  const outline = (area) => outlineOf({ centre, radius: 2, ...area }).flat();
  const offsets = (area) => outline(area).map((point) => point.sub(pointOf(centre)));
  for (const offset of offsets({ axis: [], halfAngle: 0 })) assert.ok(Math.abs(offset.length() - 2) < 1e-6);
  for (const axis of [
    [-1, 0, 0],
    [0, 0.6, 0.8],
  ]) {
    const onSphere = offsets({ axis, halfAngle: 0.7 }).filter((offset) => offset.length() > 1);
    assert.ok(Math.abs(Math.max(...onSphere.map((offset) => offset.angleTo(pointOf(axis)))) - 0.7) < 1e-6);
  }
});

for (const feature of ["grenade", "melee"]) {
  test(`each hit by a blast or a swing lies in the area that is drawn, in ${feature}`, async () => {
    const scenario = `game = "skirmish"\nduration_s = 30\nworld = { feature = "${feature}" }\n[[clients]]\ncount = 6`;
    const recording = await open(play(feature, scenario).file);
    const struck = recording.scored.filter(({ seen, flight }) => seen && flight.area);
    assert.ok(struck.length > 1);
    for (const { seen, flight } of struck) {
      const { time, centre, radius, axis, halfAngle } = flight.area;
      const offset = pointOf(seen.point).sub(pointOf(centre));
      assert.ok(offset.length() < radius + 0.02 && Math.abs(time - seen.time) < 0.01);
      if (feature === "melee" && offset.length() > 0.01) assert.ok(offset.angleTo(pointOf(axis)) < halfAngle + 0.01);
      assert.ok(recording.areasBetween(time - 1, time).some((area) => area.centre[0] === centre[0]));
    }
  });
}

test("the panel says how far apart the two sides' rounds passed", async () => {
  const clients = "[[clients]]\ncount = 6\nlink = { rtt_ms = 200, loss = 0.5 }";
  const battle = "duration_s = 8\nlethal = false\nworld.start_radius_m = 250\nnetcode.late_window_ms = 0";
  const { unfair } = await open(play("guessed", `${battle}\n${clients}`).file);
  const parted = unfair.filter(({ cause, seen }) => cause === "muzzle_mismatch" && seen);
  assert.ok(parted.some(({ drift, muzzleGap }) => drift > 5 * muzzleGap));
  for (const { seen, flight, serverFlight, drift, gap, verdict } of parted) {
    const [here, there] = [flight, serverFlight].map((one) => stretchOf(one, -Infinity, seen.time, 60).at(-1));
    // The scorer leaves out drag, which both rounds share.
    if (endOf(serverFlight) > seen.time) assert.ok(Math.abs(here.distanceTo(there) / drift - 1) < 0.4, `${drift} m`);
    assert.ok(gap >= drift && "Between rounds" in Object.fromEntries(verdict.facts));
  }
});

test("every death and every wall that made a round unfair is shown", async () => {
  const clients = "[[clients]]\ncount = 8\nlink = { rtt_ms = 200 }";
  const { result, file } = play(
    "walls",
    `game = "infantry"\nduration_s = 25\nnetcode = { policy = "rewind" }\n${clients}`,
  );
  const player = new Player(await open(file));
  const { scored, truth } = player.recording;
  assert.equal(scored.filter((round) => round.overkill).length, result.metrics.overkill);
  assert.equal(scored.length, result.metrics.contested + result.metrics.overkill);
  let [deaths, walls] = [0, 0];
  for (const _ of scored) {
    player.jump(scored, 1);
    const { cause, overkill, shooter, seen } = player.round;
    const { caption, cover } = player.evidence;
    if (cause.endsWith("_dead") || overkill) {
      const [, role, how] = caption.match(/^(\w+) (dead|elsewhere) on the server since tick \d+/);
      assert.equal(role, cause === "shooter_dead" ? "Shooter" : "Target");
      assert.equal(truth.body(role === "Shooter" ? shooter : seen.target.id, player.time).alive, how !== "dead");
      deaths++;
    }
    if (cause !== "behind_cover") continue;
    walls++;
    for (const aspect of [0.7, 2]) {
      const { camera } = new Cameras().viewpoint(player, new Instant(player), aspect);
      for (const point of [cover.obstacle.point, cover.to]) {
        assert.ok(
          [...point.clone().project(camera)].every((place) => Math.abs(place) < 1),
          `at ${player.time}`,
        );
      }
    }
  }
  assert.ok(deaths > 3 && walls > 3 && result.metrics.overkill > 0, `${deaths} deaths and ${walls} walls`);
});

test("a respawn has no motion, and other frames have the library's", async () => {
  const clients = "[[clients]]\ncount = 6\nlink = { rtt_ms = 200 }";
  const { file } = play("lethal", `game = "infantry"\nduration_s = 10\nnetcode = { policy = "none" }\n${clients}`);
  const recording = await open(file);
  let [respawns, runs] = [0, 0];
  for (const view of [recording.truth, recording.views.get(0)]) {
    for (let time = 120; time < recording.payload.to - 1; time += 0.5) {
      for (const { id, now, before } of view.at(time).values()) {
        const smear = now.pose.position.distanceTo(before.pose.position);
        const stride = now.pose.position.distanceTo(view.body(id, time - 1).now.pose.position);
        assert.ok(smear < 0.5, `${smear} m at tick ${time}`);
        if (stride > 3) respawns++;
        if (smear > 0.05 && Math.abs(smear - stride) < 0.005) runs++;
      }
    }
  }
  assert.ok(respawns > 0 && runs > 1000, `${respawns} respawns and ${runs} strides`);

  truncateSync(file, statSync(file).size >> 1);
  const { to, notices } = (await open(file)).payload;
  assert.match(notices[0], /cut short/);
  assert.ok(Math.abs(to / recording.payload.to - 0.5) < 0.2);
});
