// A game's look: sunlight, shadows and haze. Colours are linear until the end.
uniform sampler2D noise;  // Two smooth patterns, and one of grains.
uniform sampler2D picture;
uniform highp sampler2DShadow shadowMap;
uniform mat4 toShadow;
uniform float shadowTexel;  // In metres, or 0 if there are no shadows.
uniform vec3 sun;
uniform vec3 sceneOrigin;  // The camera's place in the world, as far as the patterns need it.
uniform vec2 gridOrigin;
uniform vec4 paving;  // The half size of the paved field, the size of a slab, and the scale of the ground's patterns.
uniform float hazeDistance;
uniform float daylight;  // 1 under a sky, and 0 in space.

in vec3 inScene;
in vec3 sceneNormal;
in vec4 painted;
in vec2 texel;
flat in vec4 tint;  // Its fourth number whitens what has been hit, or below 0 chars a wreck.

const vec3 haze = vec3(0.60, 0.72, 0.86);
const vec3 sunlight = vec3(1.75, 1.55, 1.25);

vec3 patternAt(vec2 at, float size) { return texture(noise, at / size).rgb; }

float sunShare(vec3 normal) {
  if (shadowTexel == 0.0) return 1.0;
  vec3 at = 0.5 + 0.5 * (toShadow * vec4(inScene + (1.8 * normal + sun) * shadowTexel, 1.0)).xyz;
  float rim = smoothstep(0.42, 0.5, max(abs(at.x - 0.5), abs(at.y - 0.5)));
  if (rim == 1.0 || at.z > 1.0) return 1.0;
  vec2 reach = vec2(0.8, 0.3) / float(textureSize(shadowMap, 0).x);
  float lit = textureLod(shadowMap, at + vec3(reach.x, reach.y, 0.0), 0.0) + textureLod(shadowMap, at - vec3(reach.x, reach.y, 0.0), 0.0) +
              textureLod(shadowMap, at + vec3(-reach.y, reach.x, 0.0), 0.0) + textureLod(shadowMap, at - vec3(-reach.y, reach.x, 0.0), 0.0);
  return mix(lit / 4.0, 1.0, rim);
}

vec3 shade(vec3 paint, vec3 normal, float gloss) {
  vec3 toEye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inScene);
  float direct = max(dot(normal, sun), 0.0) * sunShare(normal);
  vec3 ambient = mix(vec3(0.13, 0.13, 0.22), mix(vec3(0.30, 0.27, 0.21), vec3(0.36, 0.45, 0.62), 0.5 + 0.5 * normal.z), daylight);
  float towardEye = max(dot(normal, toEye), 0.0);
  float glint = pow(max(dot(normal, normalize(sun + toEye)), 0.0), 36.0) * direct;
  vec3 shown = paint * (ambient * (0.85 + 0.35 * towardEye) + sunlight * direct);
  shown += gloss * (glint * sunlight + 0.16 * pow(1.0 - towardEye, 4.0) * haze);
  return isOrthographic ? shown : mix(shown, haze, daylight * (1.0 - exp(-length(inScene) / hazeDistance)));
}

// 1 on the lines of a grid, which fade out before they are too fine to see.
float joints(vec2 cell, float width) {
  vec2 perPixel = max(fwidth(cell), 1e-6);
  vec2 line = clamp((width - abs(fract(cell + 0.5) - 0.5)) / perPixel + 0.5, 0.0, 1.0) * min(2.0 * width / perPixel, 1.0);
  return max(line.x, line.y) * (1.0 - smoothstep(0.2, 0.5, max(perPixel.x, perPixel.y)));
}

vec3 grainOf(vec2 cell) { return texelFetch(noise, ivec2(mod(floor(cell), 256.0)), 0).bbb; }

#if defined(GROUND)
vec3 surface() {
  vec2 place = local.xy + gridOrigin;
  vec2 at = place / paving.w;
  vec3 fine = patternAt(at, 5.0), middling = patternAt(at, 62.5), broad = patternAt(at, 2000.0);
  vec3 land = mix(vec3(0.06, 0.115, 0.035), vec3(0.15, 0.18, 0.06), smoothstep(0.3, 0.7, middling.r));
  land = mix(land, vec3(0.2, 0.16, 0.09), smoothstep(0.6, 0.72, middling.g + 0.25 * (fine.r - 0.5)));

  // From the air it is farmland and woods.
  vec2 farm = mat2(0.8, 0.6, -0.6, 0.8) * at / vec2(250.0, 200.0) + 0.7 * broad.rg;
  farm.x += 3.0 * grainOf(farm.yy).r;
  float crop = grainOf(farm).r;
  vec3 fields = crop < 0.6 ? mix(vec3(0.06, 0.14, 0.03), vec3(0.2, 0.27, 0.06), crop / 0.6) : mix(vec3(0.38, 0.31, 0.1), vec3(0.2, 0.13, 0.07), (crop - 0.6) / 0.4);
  float woods = max(joints(farm, 0.022), smoothstep(0.62, 0.64, broad.g + 0.12 * (middling.r - 0.5)));
  fields = mix(fields * (0.85 + 0.3 * middling.r), vec3(0.02, 0.06, 0.025) * (0.5 + middling.b), woods);
  land = mix(land, fields, isOrthographic ? 0.0 : smoothstep(60.0, 300.0, -inScene.z / paving.w));

  vec2 slab = place / paving.z;
  vec3 paved = vec3(0.18, 0.175, 0.165) * (0.82 + 0.3 * grainOf(slab)) * (1.0 - 0.55 * joints(slab, 0.008));
  paved = mix(paved, vec3(0.2, 0.16, 0.11), 0.8 * smoothstep(0.52, 0.8, middling.r + 0.3 * (fine.g - 0.5)));
  land = mix(land, paved, float(all(lessThan(abs(place), paving.xy))));
  return shade(land * (0.52 + 0.46 * fine.g + 0.3 * fine.b + 0.2 * middling.b), normalize(sceneNormal), 0.0);
}
#elif defined(BLOCK)
vec3 surface() {
  vec3 normal = normalize(sceneNormal);
  vec3 place = (inScene + sceneOrigin) / paving.w;
  bool isTop = abs(normal.z) > 0.7;
  vec2 at = isTop ? place.xy : vec2(abs(normal.x) > 0.7 ? place.y : place.x, place.z);
  vec2 brick = at / vec2(0.8, 0.4) + 0.31;
  brick.x += 0.5 * floor(brick.y);
  vec3 stain = patternAt(at, 4.0);
  vec3 paint = tint.rgb * (0.7 + 0.45 * stain.r + 0.12 * stain.b);
  paint *= isTop ? vec3(1.0) : (0.9 + 0.2 * grainOf(brick)) * (1.0 - 0.4 * joints(brick, 0.018));
  return shade(paint * mix(0.62, 1.0, smoothstep(-1.0, -0.55, local.z)), normal, 0.0);
}
#elif defined(SKY)
vec3 surface() {
  vec3 way = normalize(local);
  float height = max(way.z, 0.0), toSun = max(dot(way, sun), 0.0);
  vec3 sky = mix(haze, vec3(0.07, 0.22, 0.66), pow(height, 0.55));
  sky += vec3(1.0, 0.8, 0.5) * (0.22 * pow(toSun, 16.0) + pow(toSun, 300.0) + 8.0 * smoothstep(0.9994, 0.9997, toSun));
  vec2 overhead = way.xy / (height + 0.14);
  float cloud = patternAt(overhead, 7.0).r, toward = patternAt(overhead + 0.09 * sun.xy, 7.0).r;
  sky = mix(sky, mix(vec3(0.72, 0.77, 0.88), vec3(1.7), clamp(0.5 + 9.0 * (cloud - toward), 0.0, 1.0)), smoothstep(0.54, 0.72, cloud) * smoothstep(0.01, 0.2, height));
  // Two ranges of hills.
  vec2 ridges = vec2(0.16, 0.085) * (textureLod(noise, normalize(way.xy + 1e-6) * 0.3, 0.0).rg - 0.26);
  vec2 within = clamp((ridges - way.z) / max(fwidth(way.z), 1e-5), 0.0, 1.0);
  float aboveHaze = smoothstep(-0.002, 0.035, way.z);
  sky = mix(sky, mix(haze, vec3(0.36, 0.48, 0.68), aboveHaze), within.x);
  return mix(sky, mix(haze, vec3(0.22, 0.35, 0.48), aboveHaze), within.y);
}
#elif defined(STARS)
vec3 surface() {
  vec3 way = normalize(local), weight = way * way;
  vec2 gas = (weight.x * patternAt(way.yz, 2.6) + weight.y * patternAt(way.zx + 0.7, 2.6) + weight.z * patternAt(way.xy + 1.6, 2.6)).rg;
  float band = exp(-3.5 * pow(abs(dot(way, vec3(0.2, 0.45, 0.87))), 2.0));
  vec3 sky = vec3(0.003, 0.004, 0.012) + band * (vec3(0.3, 0.05, 0.34) * pow(gas.r, 4.0) + vec3(0.02, 0.22, 0.42) * pow(gas.g, 4.0));
  vec3 cell = way * 70.0;
  float grain = grainOf(floor(cell.xy) + vec2(37.0, 91.0) * floor(cell.z)).r;
  sky += 2.0 * pow(grain, 6.0) * (1.0 - smoothstep(0.1, 0.8, length(fract(cell) - 0.3 - 0.4 * fract(grain * vec3(17.0, 43.0, 71.0))) / length(fwidth(cell))));
  float toSun = max(dot(way, sun), 0.0);
  sky += vec3(1.0, 0.8, 0.55) * (0.25 * pow(toSun, 60.0) + 6.0 * pow(toSun, 2500.0));

  // A planet, which also tells which way is which.
  const vec3 planet = normalize(vec3(-0.75, 0.6, -0.3));
  const float size = 0.3;
  vec3 across = (way - planet * dot(way, planet)) / size;
  float fromMiddle = dot(way, planet) > 0.0 ? length(across) : 9.0;
  vec3 normal = across - planet * sqrt(max(1.0 - fromMiddle * fromMiddle, 0.0));
  float belts = textureLod(noise, vec2(0.03 * normal.x, 0.4 * normal.z + 0.1 * normal.y), 0.0).r;
  vec3 globe = mix(vec3(0.05, 0.2, 0.4), vec3(0.6, 0.55, 0.4), smoothstep(0.35, 0.7, belts)) * (0.02 + max(dot(normal, sun), 0.0));
  return mix(globe, sky, smoothstep(0.994, 1.0, fromMiddle)) + vec3(0.04, 0.13, 0.3) * exp(-26.0 * abs(fromMiddle - 1.0));
}
#else
vec3 surface() {
#if defined(SHAPE)
  vec4 paint = vec4(vec3(mix(0.55, 1.0, clamp(pixelsToEdge(), 0.0, 1.0))), 1.0);
#else
  vec4 paint = painted;
#endif
#if defined(TEXTURED)
  paint.rgb *= pow(texture(picture, texel).rgb, vec3(2.2));
#endif
  float charred = max(-tint.a, 0.0);
  if (paint.a > 1.5 && charred == 0.0) return 2.5 * paint.rgb;
  vec3 colour = mix(paint.rgb * (paint.a > 0.5 ? tint.rgb : vec3(1.0)), vec3(0.022), charred);
  return shade(colour, normalize(sceneNormal), min(0.06 + 0.7 * max(colour.r, colour.b), 0.3)) + max(tint.a, 0.0);
}
#endif

void main() {
  vec3 light = 0.85 * surface();
  vec3 toned = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
  gl_FragColor = vec4(pow(clamp(mix(light, toned, 0.75), 0.0, 1.0), vec3(1.0 / 2.2)), 1.0);
}
