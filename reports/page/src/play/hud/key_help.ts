import { element } from "../../dom";
import { padButtonNames } from "../controls/gamepad";
import type { Controls } from "../host/protocol";

const mouseButtons: Record<string, string> = { Mouse0: "Click", Mouse1: "Middle click", Mouse2: "Right click" };

function keyName(code: string): string {
  return mouseButtons[code] ?? code.replace(/^(Key|Digit|Arrow)|(?<=Shift|Control|Alt)(Left|Right)$/, "");
}

/** The game's controls, for the gamepad if there is one. */
export function keyHelp(
  { forwardLabel, sideLabel, lookLabel, look, buttons }: Controls,
  hasGamepad: boolean,
): HTMLElement[] {
  const rows: [label: string, keys: string[]][] = [
    [forwardLabel, hasGamepad ? ["Left stick ↕"] : ["W", "S"]],
    [sideLabel, hasGamepad ? ["Left stick ↔"] : ["A", "D"]],
    [look === "none" ? "" : lookLabel, [hasGamepad ? "Right stick" : "Mouse"]],
    ...buttons.map(({ label, keys, pad }): [string, string[]] => {
      const onPad = hasGamepad ? padButtonNames[pad] : undefined;
      return [label, onPad ? [onPad] : [...new Set(keys.map(keyName))]];
    }),
  ];
  return rows
    .filter(([label]) => label)
    .map(([label, keys]) => element("p", {}, ...keys.map((key) => element("kbd", {}, key)), label));
}
