// The longest reach in a block of the source. It makes the tiles' maxima, one axis at a time, and their neighbours'.
uniform sampler2D source;
uniform ivec2 stride;
uniform ivec2 first;
uniform ivec2 last;

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * stride;
  ivec2 end = textureSize(source, 0) - 1;
  vec2 fastest = vec2(0.0);
  for (int y = first.y; y <= last.y; y++) {
    for (int x = first.x; x <= last.x; x++) {
      vec2 reach = texelFetch(source, clamp(corner + ivec2(x, y), ivec2(0), end), 0).xy;
      if (dot(reach, reach) > dot(fastest, fastest)) fastest = reach;
    }
  }
  gl_FragColor = vec4(fastest, 0.0, 1.0);
}
