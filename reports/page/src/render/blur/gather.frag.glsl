// Blurs each pixel backward and forward along its own motion, then lays over it whatever sweeps across it in its tile's
// dominant direction.
uniform sampler2D colours;
uniform sampler2D motions;  // Reach in pixels, depth, and 1 if seen through glass.
uniform sampler2D dominant;
uniform sampler2D depths;
uniform int tileSize;

const int taps = 12;

struct Tap {
  vec3 colour;
  vec2 reach;
  float nearer;  // 1 well in front of the pixel, -1 well behind it.
  float covers;  // Whether its own motion carries it as far as the pixel.
  float mixes;   // 0 across the edge of glass.
};

Tap tapAt(vec2 offset, vec4 own) {
  ivec2 at = clamp(ivec2(gl_FragCoord.xy + offset), ivec2(0), textureSize(colours, 0) - 1);
  vec4 motion = texelFetch(motions, at, 0);
  float away = max(length(offset), 1e-3);
  float nearer = clamp((own.z - motion.z) / (0.05 + 1e-4 * own.z), -1.0, 1.0);
  float covers = clamp(abs(dot(motion.xy, offset / away)) - away + 0.5, 0.0, 1.0);
  return Tap(texelFetch(colours, at, 0).rgb, motion.xy, nearer, covers, float(motion.w == own.w));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 colour = texelFetch(colours, pixel, 0).rgb;
  vec2 fastest = texelFetch(dominant, pixel / tileSize, 0).xy;
  gl_FragDepth = texelFetch(depths, pixel, 0).r;
  gl_FragColor = vec4(colour, 1.0);
  if (length(fastest) < 0.5) return;

  vec4 own = texelFetch(motions, pixel, 0);
  float jitter = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  vec4 along = vec4(colour, 1.0) * 0.01;
  vec4 across = vec4(0.0);
  for (int i = 0; i < taps; i++) {
    float share = 2.0 * (float(i) + jitter) / float(taps) - 1.0;
    // What lies behind shows through as the pixel moves on. What stands in front counts only if it moves too.
    Tap tap = tapAt(share * own.xy, own);
    along += vec4(tap.colour, 1.0) * tap.mixes * mix(1.0, tap.covers, max(tap.nearer, 0.0));

    // Nothing behind the pixel sweeps over it, and what moves with it has been counted.
    tap = tapAt(share * fastest, own);
    float differs = clamp(length(tap.reach - own.xy) - 0.5, 0.0, 1.0);
    float spread = length(fastest) / max(length(tap.reach), 0.5);
    across += vec4(tap.colour, 1.0) * tap.mixes * tap.covers * differs * spread * min(1.0 + tap.nearer, 1.0);
  }
  if (length(own.xy) >= 0.5) colour = along.rgb / along.a;
  if (across.a > 0.0) colour = mix(colour, across.rgb / across.a, min(across.a / float(taps), 1.0));
  gl_FragColor = vec4(colour, 1.0);
}
