// The play page round a match: the lobby, two players, a dropped socket, the laboratory and the model editor.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { click, duel, nextFrame, plainPicture, takeSeat, until, withHost, withPlayer } from "./play_rig.mjs";
import { launch, pages, program, scratch } from "./rig.mjs";

const browser = await launch();
after(() => browser.close());

const field = (page, label) => page.getByLabel(label, { exact: true });
const alone = (args, use, options) => withHost(args, (address) => withPlayer(browser, address, use, options));

/** Runs in the page. It keeps a small copy of each picture, which the canvas itself does not. */
function keepPictures() {
  const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
  let isDue = false;
  WebGL2RenderingContext.prototype.drawElementsInstanced = function (...args) {
    drawElementsInstanced.apply(this, args);
    if (isDue || !window.wantsPicture) return;
    isDue = true;
    queueMicrotask(() => ((window.picture = this.canvas.toDataURL()), (isDue = window.wantsPicture = false)));
  };
}
const keepsPictures = { prepare: (page) => page.addInitScript(keepPictures) };

/** The lobby's or the editor's picture, once its model has loaded. */
async function picture(page) {
  const draw = async () => {
    await page.evaluate(() => ((window.wantsPicture = true), dispatchEvent(new Event("resize"))));
    return until(page, () => !window.wantsPicture && window.picture);
  };
  // Drawing is what starts a model loading.
  await draw();
  await page.locator(".scene[aria-busy=false]").waitFor();
  return draw();
}

test("two people share a match, whose settings are the first one's, and names stay text", () =>
  withHost(["arena", "--set", "lethal=false"], (address) =>
    withPlayer(browser, address, async (first) => {
      const markup = "<img src=x><b>";
      await field(first, "Name").fill(markup);
      await first.getByRole("radio", { name: "hunter" }).check();
      assert.deepEqual(
        [await field(first, "Bots").inputValue(), await field(first, "Bot speed").inputValue()],
        ["3", "45"],
      );
      await field(first, "Bots").fill("1");
      await field(first, "Bot speed").fill("20");
      await until(first, () => decodeURIComponent(document.cookie).includes(":20"));
      await first.reload();
      assert.equal(await field(first, "Name").inputValue(), markup);
      await takeSeat(first);
      assert.equal((await nextFrame(first)).self.model, 4);
      assert.match(await first.getByRole("region", { name: "Keys" }).textContent(), /WSDrive.*Fire/);

      await withPlayer(browser, address, async (second) => {
        await second.getByText("with 1 playing").waitFor();
        assert.deepEqual(
          [await field(second, "Bots").inputValue(), await field(second, "Bot speed").inputValue()],
          ["1", "20"],
        );
        assert.ok(await field(second, "Bots").isDisabled());
        await takeSeat(second, "Join");
        await second.keyboard.down("Tab");
        await second.getByRole("cell", { name: markup }).waitFor();
        assert.equal(await second.locator("img").count(), 0);
        await second.keyboard.up("Tab");

        // Each has a link of its own, and sees the other drive.
        await second.keyboard.press("KeyL");
        await field(second, "Round trip").fill("240");
        await until(second, ({ messages }) => messages.lab.link.rttMs === 240);
        assert.notEqual(await first.evaluate(() => heard.messages.lab.link.rttMs), 240);
        assert.ok(await field(second, "Policy").isDisabled());
        const { id, pose } = (await nextFrame(first)).self;
        await first.keyboard.down("KeyW");
        const hasMoved = ({ frame }, [id, x, y]) =>
          frame.others.some((one) => one.id === id && Math.hypot(one.pose[0] - x, one.pose[1] - y) > 30);
        await until(second, hasMoved, [id, ...pose]);
      });
      // The second tab has closed, and the first plays on.
      assert.ok((await nextFrame(first)).self);
    }),
  ));

test("a lost join is tried again, and a dropped socket or a reload keeps the seat", () =>
  alone(["arena", "--set", "lethal=false"], async (page) => {
    await page.getByRole("button", { name: "Play" }).waitFor();
    await page.evaluate(() => {
      const [socket] = heard.sockets;
      socket.send = (text) =>
        text.includes('"join"') ? delete socket.send : WebSocket.prototype.send.call(socket, text);
    });
    await takeSeat(page);
    const { id } = (await nextFrame(page)).self;
    for (const drop of [() => page.evaluate(() => heard.sockets[0].close()), () => page.reload()]) {
      await drop();
      await until(page, ({ messages }) => messages.joined?.resumed);
      const { self } = await nextFrame(page);
      assert.equal(self.id, id);
      await page.keyboard.down("KeyA");
      await until(page, ({ frame }, heading) => frame.self.heading !== heading, self.heading);
      await page.keyboard.up("KeyA");
      assert.ok(await page.getByRole("alert").isHidden());
    }
  }));

test("the laboratory changes the link, the policy and the picture, and a blind comparison ends in a report", () =>
  alone([duel("arena", { world: "room_bots = 1" })], async (page) => {
    await takeSeat(page);
    for (const key of ["KeyL", "KeyN", "KeyT", "KeyV"]) await page.keyboard.press(key);
    await until(page, ({ frame }) => frame.truths > 0);
    await field(page, "Round trip").fill("200");
    await field(page, "Loss").fill("10");
    await until(page, ({ messages: { lab } }) => lab.link.rttMs === 200 && lab.link.loss === 0.1);
    await until(page, () => parseInt(document.querySelector(".net .rtt b").textContent) > 150);
    await field(page, "Policy").selectOption("rewind");
    await until(page, ({ messages }) => messages.world.header.policy === "rewind");

    await page.getByText("Picture", { exact: true }).click();
    await field(page, "Motion blur").fill("50");
    await field(page, "Shadows").check();
    await until(page, ({ frame }) => frame.self);
    await nextFrame(page);
    await field(page, "Motion blur").fill("0");
    await field(page, "Shadows").uncheck();

    await page.getByText("Blind comparison", { exact: true }).click();
    await field(page, "Each round").fill("2");
    await click(page, "Start the comparison");
    await page.getByText("Which felt better?").waitFor();
    assert.doesNotMatch(await page.locator(".heading").textContent(), /rewind|reconstruct/);
    await click(page, "Round B");
    const { b } = await until(page, ({ messages: { blind } }) => blind.stage === "told" && blind);
    await page.getByText(`You preferred ${b}`).waitFor();
    await click(page, "Play on");

    await click(page, "End match");
    for (const [name, content] of [
      ["Open the report", /data-page="report"/],
      ["Save your inputs", /\n/],
    ]) {
      const href = await page.getByRole("link", { name }).getAttribute("href");
      assert.match(await (await fetch(new URL(href, page.url()))).text(), content);
    }
    await click(page, "Lobby");
    await page.getByRole("button", { name: "Play" }).waitFor();
  }));

test("a gamepad moves, looks and fires, and a death brings a kill-cam", () => {
  const scenario = duel("infantry", {
    top: "",
    world: 'map = "corner"\nrespawn_s = 4',
    target: 'bot = "holder"\nvehicle = "carbine"\nspawn = [10, 0, 0]',
    player: 'vehicle = "carbine"\nspawn = [4, 2, 0]',
  });
  return alone([scenario], async (page) => {
    await takeSeat(page);
    await page.locator(".kill-cam").waitFor();
    await page.locator(".kills li").first().waitFor();
    // No browser can be given a real one.
    await page.evaluate(() => {
      const buttons = Array.from({ length: 16 }, (_, button) => ({ pressed: button === 7 }));
      navigator.getGamepads = () => [null, { axes: [0, -1, 0.6, 0], buttons }];
      dispatchEvent(new Event("gamepadconnected"));
    });
    assert.match(await page.getByRole("region", { name: "Keys" }).textContent(), /RTFire/);
    await until(page, ({ input }) => input.move[0] === 1 && input.held === 1);
    await until(page, ({ input, frame }) => Math.sin(frame.startLook[0] - input.look[0]) > 0.1);
    await until(page, ({ frame: { hud } }) => hud?.weapons[0].rounds < hud?.weapons[0].capacity);
  });
});

test("the models differ, and the editor's table is saved and read again", async () => {
  const folder = join(scratch, "models");
  mkdirSync(folder);
  copyFileSync(join(pages, "models/jeep.glb"), join(folder, "mine.glb"));
  writeFileSync(join(folder, "broken.glb"), "glTF, but no more");
  const args = ["space", "--models", folder];
  const options = { ...keepsPictures, settings: plainPicture };
  let edited;
  await alone(
    args,
    async (page) => {
      const pictures = new Set();
      for (const name of ["wasp", "manta", "falcon", "dart"]) {
        await page.getByRole("radio", { name }).check();
        pictures.add(await picture(page));
      }
      assert.equal(pictures.size, 4);

      await click(page, "Model editor");
      const before = await picture(page);
      await field(page, "File").selectOption("broken.glb");
      await page.getByText("broken.glb is not a usable binary glTF model").waitFor();
      await field(page, "File").selectOption("mine.glb");
      await field(page, "Scale").fill("25");
      await field(page, "Rotation z").fill("90");
      await click(page, "Save");
      await page.getByText("Saved in").waitFor();
      assert.notEqual((edited = await picture(page)), before);
      assert.match(readFileSync(await page.evaluate(() => heard.messages.hello.modelTablePath), "utf8"), /mine\.glb/);
    },
    options,
  );
  await alone(
    args,
    async (page) => {
      await until(page, ({ messages }) => messages.shapes);
      await click(page, "Model editor");
      assert.equal(await field(page, "Rotation z").inputValue(), "90");
      assert.equal(await picture(page), edited);
    },
    options,
  );
});

test("a plug-in's game with no models is drawn from its hit shapes, and gets default controls", () =>
  alone(
    ["toy", "--plugin", join(dirname(program), "../tests/libtoy_plugin.so"), "--set", "lethal=false"],
    async (page) => {
      await takeSeat(page);
      assert.match(await page.getByRole("region", { name: "Keys" }).textContent(), /WS.*Fire/);
      await page.keyboard.down("KeyW");
      await until(page, ({ input }) => input.move[0] === 1);
      // The player's own hull is blue, and stands under the middle of the picture.
      await page.evaluate(() => (window.wantsPicture = true));
      const isBlue = async () => {
        const image = Object.assign(new Image(), { src: window.picture });
        await image.decode();
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const [red, , blue] = context.getImageData(image.width / 2, 0.72 * image.height, 1, 1).data;
        return blue > red + 50 && blue > 110;
      };
      await until(page, () => window.picture);
      assert.ok(await page.evaluate(isBlue));
    },
    keepsPictures,
  ));
