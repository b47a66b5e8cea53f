/** Shared by the scene, the marks and the legend. Each thing also has a shape or a pattern of its own. */
export const palette = {
  drawn: "#f1ede2",
  opened: "#666b75",
  wreck: "#6b6660",
  prop: "#9a938a",
  block: "#7c838f",
  ground: "#364239",
  truth: "#35b6ff",
  judged: "#ff9d1f",
  tracer: "#ffe98a",
  round: "#ffffff",
  spall: "#ffd23c",
  fragment: "#ff6f91",
  harmed: "#ff4d4d",
  innard: "#8d97a8",
  ink: "#0b0f16",
};
