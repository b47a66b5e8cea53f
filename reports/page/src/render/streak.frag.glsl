in vec3 stroke;
flat in vec3 extent;
flat in vec4 colour;
flat in vec3 style;  // Softness, glow and fade.

void main() {
  vec2 at = stroke.xy / stroke.z;
  float share = extent.x > 1e-3 ? clamp(at.x / extent.x, 0.0, 1.0) : 1.0;
  float radius = mix(extent.y, extent.z, share);
  float away = length(at - vec2(share * extent.x, 0.0));
  float puff = 1.0 - smoothstep(0.0, radius, away);
  float opacity = mix(clamp(radius + 0.5 - away, 0.0, 1.0), puff, style.x) * colour.a * (1.0 - style.z * (1.0 - share));
  // What glows is white hot in its middle.
  vec3 shown = colour.rgb + 0.7 * style.y * pow(puff, 4.0);
  gl_FragColor = vec4(shown, 1.0 - style.y) * opacity;
}
