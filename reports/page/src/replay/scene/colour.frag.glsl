uniform vec3 colour;
uniform vec3 viewUp;
uniform vec3 viewSun;
uniform vec2 gridOrigin;
uniform float pixelRatio;

const vec3 haze = vec3(0.25, 0.31, 0.40);

float noise(vec3 cell) {
  vec3 mixed = fract(cell * vec3(0.1031, 0.1030, 0.0973));
  mixed += dot(mixed, mixed.yxz + 33.33);
  return fract((mixed.x + mixed.y) * mixed.z);
}

// Squares of one size, which fade out before they are too small to see.
float squares(vec2 at, float size) {
  vec2 cell = at / size;
  vec2 perPixel = max(fwidth(cell), 1e-6);
  vec2 toLine = abs(fract(cell + 0.5) - 0.5) / perPixel;
  float line = 1.0 - clamp(min(toLine.x, toLine.y) / pixelRatio, 0.0, 1.0);
  float shade = noise(vec3(mod(floor(cell), 1000.0 / min(size, 100.0)), size)) - 0.5;
  return (0.30 * line + 0.14 * shade) * (1.0 - smoothstep(0.02, 0.12, max(perPixel.x, perPixel.y)));
}

// Partly from the camera, so that no side of a hull is too dark to read.
vec3 lit(vec3 paint) {
  vec3 normal = normalize(facing);
  return paint * (0.56 + 0.08 * dot(normal, viewUp) + 0.2 * max(dot(normal, viewSun), 0.0) + 0.24 * abs(normal.z));
}

void main() {
  vec3 shown;
#if defined(SKY)
  shown = mix(haze, vec3(0.06, 0.10, 0.19), sqrt(clamp(normalize(local).z, 0.0, 1.0)));
#elif defined(STARS)
  vec3 way = normalize(local) * 40.0;
  float toStar = length(fract(way) - 0.5) / length(fwidth(way));
  shown = vec3(0.03, 0.04, 0.08) + pow(noise(floor(way)), 2.0) * (1.0 - smoothstep(0.3, 1.1, toStar / pixelRatio));
#elif defined(GROUND)
  vec2 at = local.xy + gridOrigin;
  shown = lit(colour) * (1.0 + squares(at, 1.0) + squares(at, 10.0) + squares(at, 100.0) + squares(at, 1000.0));
  if (!isOrthographic) shown = mix(haze, shown, exp(-length(inView) / 9000.0));
#else
  shown = lit(colour) * mix(0.62, 1.0, clamp(pixelsToEdge() / pixelRatio, 0.0, 1.0));
#endif
  gl_FragColor = vec4(isThroughGlass() ? mix(shown, vec3(0.55, 0.75, 0.80), 0.07) : shown, 1.0);
}
