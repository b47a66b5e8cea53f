// A hull that shows through everything. Its pattern tells which it is, whatever its colour.
uniform vec3 colour;
uniform float pixelRatio;
uniform float edgeWidth;
uniform float dashed;
uniform float hatch;
uniform float fill;

void main() {
  vec2 pixel = gl_FragCoord.xy / pixelRatio;
  float toEdge = pixelsToEdge() / pixelRatio;
  // Dashes are counted along whichever axis of the screen the edge runs nearer to.
  float along = abs(dFdx(toEdge)) > abs(dFdy(toEdge)) ? pixel.y : pixel.x;
  float edge = clamp(edgeWidth + 0.5 - toEdge, 0.0, 1.0) * (1.0 - dashed * step(8.0, mod(along, 13.0)));
  float stripe = clamp(1.3 - abs(mod(pixel.x - pixel.y, 8.0) - 4.0), 0.0, 1.0);
  gl_FragColor = vec4(colour, max(edge, max(hatch * stripe, fill)));
}
