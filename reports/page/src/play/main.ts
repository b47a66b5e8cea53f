// The entry point of the page that `fairshot play` serves: the screen and controls of a client that runs in the command.
import { element } from "../dom";
import { App } from "./app";
import "./styles/panels.css";
import "./styles/hud.css";
import "./styles/touch.css";

try {
  new App();
} catch (error) {
  const why = error instanceof Error ? error.message : String(error);
  document.body.append(
    element("p", { className: "alert", role: "alert" }, `This page needs WebGL 2, and cannot be shown: ${why}`),
  );
}
