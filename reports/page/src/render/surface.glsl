// What the fragment shaders of the scene share.
uniform mat4 viewToCanopy;
uniform vec4 canopy;  // The half size of a box, and a radius that it is grown by. Negative when there is none.

in vec3 local;
in vec3 inView;
in vec3 facing;
flat in float isBox;

// The eye is inside the canopy, which is convex, so whatever lies outside it is seen through it.
bool isThroughGlass() {
  vec3 point = (viewToCanopy * vec4(inView, 1.0)).xyz;
  return canopy.w >= 0.0 && length(max(abs(point) - canopy.xyz, 0.0)) > canopy.w;
}

// To the nearest edge of a box, or to the outline of a round shape.
float pixelsToEdge() {
  vec3 toFace = (1.0 - abs(local)) / max(fwidth(local), 1e-7) + 1e6 * step(0.99999, abs(local));
  float slant = dot(normalize(facing), isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inView));
  float toOutline = slant * slant / max(fwidth(slant * slant), 1e-7);
  return isBox > 0.5 ? min(toFace.x, min(toFace.y, toFace.z)) : toOutline;
}
