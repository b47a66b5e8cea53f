// The velocity buffer: how far a pixel smears either way, its depth, and whether it is seen through glass.
uniform vec2 resolution;
uniform float strength;
uniform float longestReach;
uniform bool cameraBlur;

in vec4 clipNow;
in vec4 clipBefore;
in vec4 clipIfCameraStill;

vec2 pixelsSince(vec4 clip) {
  return clip.w > 0.0 ? (clipNow.xy / clipNow.w - clip.xy / clip.w) * 0.5 * resolution : vec2(0.0);
}

void main() {
  vec2 moved = pixelsSince(clipBefore);
  // Without the camera's share, a thing that travels with the camera must not start to smear.
  vec2 ownMove = pixelsSince(clipIfCameraStill);
  if (!cameraBlur && length(ownMove) < length(moved)) moved = ownMove;
  vec2 reach = moved * 0.5 * strength;
  reach *= min(1.0, longestReach / max(length(reach), 1e-6));
  gl_FragColor = vec4(reach, -inView.z, isThroughGlass() ? 1.0 : 0.0);
}
