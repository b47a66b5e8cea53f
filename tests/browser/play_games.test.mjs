// Each game is played by real key, mouse or touch events, until the scorer has counted a hit.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  click,
  duel,
  fingers,
  lockedMouse,
  nextFrame,
  patienceMs,
  phone,
  takeSeat,
  until,
  withHost,
  withPlayer,
} from "./play_rig.mjs";
import { launch, pages } from "./rig.mjs";

const { Quaternion, Vector3 } = await import(pathToFileURL(join(pages, "node_modules/three/build/three.module.js")));
const browser = await launch();
after(() => browser.close());

const placeOf = ({ pose }) => new Vector3(...pose);
const wrapped = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));
const anglesOf = ({ x, y, z }) => [Math.atan2(y, x), Math.atan2(z, Math.hypot(x, y))];

/** The yaw and pitch from the held direction to a point `height` above the target. */
function offTarget({ self, others: [target], input }, height) {
  const way = placeOf(target).sub(placeOf(self));
  const [yaw, pitch] = anglesOf(way.setZ(way.z + height - self.eye[2]));
  return [wrapped(yaw - input.look[0]), pitch - input.look[1]];
}

/** The yaw and pitch from the vehicle's nose to the target. */
function offNose({ self, others: [target] }) {
  const turn = new Quaternion(...self.pose.slice(3)).invert();
  const [yaw, pitch] = anglesOf(placeOf(target).sub(placeOf(self)).applyQuaternion(turn));
  return [wrapped(yaw - self.heading), pitch];
}

async function hold(page, key) {
  await page.keyboard.down(key);
  await nextFrame(page);
  await page.keyboard.up(key);
}

/** Holds a key, or does whatever else `act` does, until the player has moved. */
async function moves(page, act) {
  const start = placeOf((await nextFrame(page)).self);
  await act(() =>
    until(
      page,
      ({ frame }, [x, y]) => Math.hypot(frame.self.pose[0] - x, frame.self.pose[1] - y) > 0.2,
      start.toArray(),
    ),
  );
}
const byKey = (page, key) => async (moved) => (await page.keyboard.down(key), await moved(), page.keyboard.up(key));

/** `start(page)` returns one step of aiming and firing, which is repeated until the server confirms a hit. */
function plays(title, scenario, start, options) {
  const play = async (page) => {
    await takeSeat(page);
    await until(page, ({ frame }) => frame.others.length > 0);
    const step = await start(page);
    const deadline = Date.now() + patienceMs;
    while (!(await page.evaluate(() => heard.hits.some(({ byMe, verdict }) => byMe && verdict === "confirmed")))) {
      assert.ok(Date.now() < deadline, "no hit was confirmed");
      await step(await nextFrame(page));
    }
    assert.ok((await page.locator(".hits li").count()) > 0);

    await page.evaluate(() => document.exitPointerLock());
    await until(page, () => !document.pointerLockElement);
    await click(page, "End match");
    const cells = page.getByRole("table", { name: "Your score" }).locator("tbody td");
    assert.ok(parseFloat(await cells.last().textContent()) > 0, "the scorer counted no hit");
  };
  test(title, () => withHost([scenario()], (address) => withPlayer(browser, address, play, options)));
}

const soldiers = (game, world) => () =>
  duel(game, {
    world,
    target: 'bot = "holder"\nvehicle = "crossbow"\nspawn = [10, 0, 0]',
    player: 'vehicle = "carbine"\nspawn = [5, 2, 0]',
  });

async function soldierByMouse(page) {
  const turn = await lockedMouse(page);
  await moves(page, byKey(page, "KeyA"));
  return async (frame) => {
    await turn(...offTarget(frame, 1.1));
    await page.mouse.down();
    await page.mouse.up();
  };
}

plays("infantry, by keyboard and mouse", soldiers("infantry", 'map = "corner"'), soldierByMouse);
plays("royale, by keyboard and mouse", soldiers("royale", 'map = "islet"\nstart = "crowd"'), soldierByMouse);

plays(
  "skirmish, by touch",
  soldiers("skirmish", 'map = "field"\nfeature = "grenade"'),
  async (page) => {
    const { drag } = await fingers(page);
    await moves(page, (moved) => drag([120, 200], [-40, 0], moved));
    const pixels = (rad) => Math.max(-60, Math.min(60, -rad / 0.005));
    return async (frame) => {
      await drag([400, 120], offTarget(frame, 1.1).map(pixels));
      await page.getByRole("button", { name: "Fire" }).tap();
    };
  },
  phone,
);

plays(
  "tanks, by keyboard and mouse",
  () => duel("tanks", { world: "hills_m = 0\nwalls = 0\nstart_radius_m = 30", target: 'bot = "idle"' }),
  async (page) => {
    const turn = await lockedMouse(page);
    await moves(page, byKey(page, "KeyW"));
    assert.ok((await page.getByRole("img", { name: /^kinetic, grade/ }).count()) > 0);
    const { buttons } = await until(page, ({ messages, frame }) => messages.world.controls[frame.self.type]);
    const machineGun = buttons[1].keys.find((key) => !key.startsWith("Mouse"));
    return async (frame) => (await turn(...offTarget(frame, 1.4)), hold(page, machineGun));
  },
);

plays(
  "dogfight, flown with the mouse",
  () => duel("dogfight", { target: 'bot = "level"\nspawn = [-3000, 0, 1200]', player: "spawn = [-3200, 20, 1210]" }),
  async (page) => {
    const turn = await lockedMouse(page);
    await page.mouse.down();
    return (frame) => turn(...offTarget(frame, 1));
  },
);

const idleCraft = (game, target, player) => () =>
  duel(game, {
    world: `room_bots = 0${game === "space" ? "\nasteroids = 0" : ""}`,
    target: `bot = "idle"\nspawn = ${target}`,
    player: `spawn = ${player}`,
  });

plays(
  "arena, by a virtual joystick",
  idleCraft("arena", "[0, 120, 0]", "[100, 0, 0]"),
  async (page) => {
    const { drag } = await fingers(page);
    return async ({ self, others: [target] }) => {
      const { x, y } = placeOf(target).sub(placeOf(self)).setLength(20);
      await drag([150, 180], [x, -y], () => nextFrame(page));
      await page.getByRole("button", { name: "Fire" }).tap();
    };
  },
  phone,
);

plays("space, by keyboard and mouse", idleCraft("space", "[0, 0, 60]", "[-250, 0, 0]"), async (page) => {
  const turn = await lockedMouse(page);
  await page.keyboard.press("KeyV");
  return async (frame) => {
    const [yaw, pitch] = offNose(frame);
    if (Math.abs(yaw) > 0.12) await hold(page, yaw > 0 ? "KeyA" : "KeyD");
    await turn(0, 0.2 * pitch);
    await page.keyboard.press("Space");
  };
});
