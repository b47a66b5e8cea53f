import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping } from "three";

const side = 256;

/** It tiles. Red and green are smooth patterns with detail at every scale, and blue is grains. */
export function noiseTexture(): DataTexture {
  MathUtils.seededRandom(1);
  const grains = Float32Array.from({ length: side * side }, () => MathUtils.seededRandom());
  const pixels = new Uint8ClampedArray(4 * side * side);
  for (const channel of [0, 1]) {
    const sum = new Float32Array(side * side).fill(0.5);
    for (let cells = 4, weight = 0.5; cells <= side / 2; cells *= 2, weight *= 0.58) {
      const corner = (x: number, y: number) =>
        grains[((channel * side) / 2) * side + (y % cells) * side + ((x % cells) + cells)] ?? 0;
      for (let pixel = 0; pixel < sum.length; pixel++) {
        const x = ((pixel % side) * cells) / side;
        const y = (Math.floor(pixel / side) * cells) / side;
        const column = Math.floor(x);
        const row = Math.floor(y);
        const east = MathUtils.smoothstep(x - column, 0, 1);
        const below = MathUtils.lerp(corner(column, row), corner(column + 1, row), east);
        const above = MathUtils.lerp(corner(column, row + 1), corner(column + 1, row + 1), east);
        sum[pixel] =
          (sum[pixel] ?? 0) + weight * (MathUtils.lerp(below, above, MathUtils.smoothstep(y - row, 0, 1)) - 0.5);
      }
    }
    sum.forEach((value, pixel) => (pixels[4 * pixel + channel] = 255 * value));
  }
  grains.forEach((value, pixel) => (pixels[4 * pixel + 2] = 255 * value));
  return Object.assign(new DataTexture(new Uint8Array(pixels.buffer), side, side), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}
