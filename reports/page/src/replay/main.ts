// The entry point of the replay viewer. Its exports stand in `window.fairshot_replay`.
import { readData } from "../page";
import { unpack } from "./data/payload";
import { Recording } from "./data/recording";
import "./style.css";
import { element } from "../dom";
import { Viewer } from "./viewer";

export interface MountedReplay {
  /** Stops it, empties its element and gives its WebGL context back. */
  dispose(): void;
}

/**
 * Fills `host`, which needs a height, with a replay paused at its first unfair round. `payload` is `Replay::payload`.
 * A replay that cannot be shown says why in its place.
 */
export async function mountReplay(host: HTMLElement, payload: string): Promise<MountedReplay> {
  try {
    const viewer = new Viewer(new Recording(await unpack(payload)));
    host.replaceChildren(viewer.root);
    viewer.root.focus({ preventScroll: true });
    return viewer;
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    host.replaceChildren(element("p", { role: "alert" }, `This replay needs WebGL 2, and cannot be shown: ${why}`));
    return { dispose: () => host.replaceChildren() };
  }
}

if (document.body.dataset["page"] === "replay") {
  void mountReplay(document.body.appendChild(element("main")), readData<string>("replay"));
}
