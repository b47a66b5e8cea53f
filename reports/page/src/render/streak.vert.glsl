uniform mat4 toView;
uniform vec2 resolution;
uniform float pixelRatio;

in vec4 tail;  // With the radius in metres.
in vec4 head;  // With the least radius in pixels.
in vec4 ink;
in vec3 manner;

// Multiplied by w, so that the fragment shader can undo the perspective: pixels from the tail, along and across.
out vec3 stroke;
flat out vec3 extent;  // In pixels: the length, and the radius at each end.
flat out vec4 colour;
flat out vec3 style;

void main() {
  vec4 from = projectionMatrix * (toView * vec4(tail.xyz, 1.0));
  vec4 to = projectionMatrix * (toView * vec4(head.xyz, 1.0));
  // It is cut a little beyond the near plane.
  float fromClear = from.z + 0.9 * from.w, toClear = to.z + 0.9 * to.w;
  if (max(fromClear, toClear) <= 0.0) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  if (fromClear < 0.0) from = mix(from, to, fromClear / (fromClear - toClear));
  if (toClear < 0.0) to = mix(to, from, toClear / (toClear - fromClear));

  vec2 way = (to.xy / to.w - from.xy / from.w) * 0.5 * resolution;
  vec2 radii = max(tail.w * projectionMatrix[1][1] * 0.5 * resolution.y / vec2(from.w, to.w), head.w * pixelRatio);
  extent = vec3(length(way), radii);
  vec2 along = extent.x > 1e-3 ? way / extent.x : vec2(1.0, 0.0);
  bool isHead = position.x > 0.0;
  vec4 end = isHead ? to : from;
  vec2 corner = position.xy * ((isHead ? radii.y : radii.x) + 1.0);
  vec2 pixels = along * corner.x + vec2(-along.y, along.x) * corner.y;
  gl_Position = end + vec4(pixels * 2.0 / resolution * end.w, 0.0, 0.0);
  stroke = vec3(corner.x + (isHead ? extent.x : 0.0), corner.y, 1.0) * end.w;
  colour = ink;
  style = manner;
}
