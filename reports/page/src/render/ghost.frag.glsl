// A hull that shows through everything. Its pattern tells which it is, whatever its colour.
uniform vec3 colour;
uniform float pixelRatio;
uniform float edgeWidth;
uniform float dashed;
uniform float hatch;
uniform float bars;
uniform float fill;

void main() {
  vec2 pixel = gl_FragCoord.xy / pixelRatio;
  float toEdge = pixelsToEdge() / pixelRatio;
  // Dashes are counted along whichever axis of the screen the edge runs nearer to.
  float along = abs(dFdx(toEdge)) > abs(dFdy(toEdge)) ? pixel.y : pixel.x;
  float edge = clamp(edgeWidth + 0.5 - toEdge, 0.0, 1.0) * (1.0 - dashed * step(8.0, mod(along, 13.0)));
  float stripe = clamp(1.3 - abs(mod(pixel.x - pixel.y, 8.0) - 4.0), 0.0, 1.0);
  // Bars are fixed to the shape, so they show its form and its motion from within.
  vec3 toBar = abs(fract(4.0 * local) - 0.5) / max(fwidth(4.0 * local), 1e-7);
  float bar = clamp(1.2 - min(toBar.x, min(toBar.y, toBar.z)) / pixelRatio, 0.0, 1.0);
  gl_FragColor = vec4(colour, max(max(edge, fill), max(hatch * stripe, bars * bar)));
}
