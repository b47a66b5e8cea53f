import { Color, ColorManagement } from "three";

// Colours go to the screen as they are written.
ColorManagement.enabled = false;

export function colourOf(style: string): Color {
  return new Color(style);
}
