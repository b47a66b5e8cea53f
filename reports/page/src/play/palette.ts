/** Shared by the scene and the HUD. Each thing also has a shape or a word of its own. */
export const colours = {
  friend: "#3d8bff",
  enemy: "#f0382b",
  truth: "#5ff2ff",
  sight: "#ffffff",
  predicted: "#ffffff",
  confirmed: "#58f08c",
  cancelled: "#ffab2e",
  zone: "#b46bff",
  ink: "#0b0f16",
};
