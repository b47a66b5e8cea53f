import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
} from "three";

/** Copies of one geometry, which are drawn in one call. They are written anew for each frame. */
export class Instances {
  readonly mesh: Mesh;
  count = 0;
  /** It is replaced when it grows, so read it after `append`. */
  numbers = new Float32Array();
  private readonly stride: number;
  private buffer?: InstancedInterleavedBuffer;
  private geometry?: InstancedBufferGeometry;
  private readonly written = { start: 0, count: 0 };

  /** `layout` gives the name and size of each attribute of an instance. */
  constructor(
    private readonly source: BufferGeometry,
    material: Material,
    private readonly layout: Record<string, number>,
  ) {
    this.stride = Object.values(layout).reduce((sum, size) => sum + size);
    this.mesh = Object.assign(new Mesh(source, material), { frustumCulled: false, matrixAutoUpdate: false });
    this.grow(4);
  }

  /** Returns where in `numbers` to write the new instance. */
  append(): number {
    const at = this.count++ * this.stride;
    if (at === this.numbers.length) this.grow(4 * this.count);
    return at;
  }

  /** Hands what was written to the GPU. */
  finish(): void {
    const { buffer, geometry, written } = this;
    if (!buffer || !geometry) return;
    geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    written.count = this.count * this.stride;
    buffer.updateRanges[0] = written;
    buffer.needsUpdate = true;
  }

  dispose(): void {
    this.geometry?.dispose();
  }

  /** A geometry remembers the size of its first buffer, so a larger one needs a new geometry. */
  private grow(capacity: number): void {
    const numbers = new Float32Array(capacity * this.stride);
    numbers.set(this.numbers);
    this.numbers = numbers;
    this.dispose();
    const buffer = new InstancedInterleavedBuffer(numbers, this.stride);
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex(this.source.index);
    Object.assign(geometry.attributes, this.source.attributes);
    let offset = 0;
    for (const [name, size] of Object.entries(this.layout)) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, size, offset));
      offset += size;
    }
    this.buffer = buffer.setUsage(DynamicDrawUsage);
    this.mesh.geometry = this.geometry = geometry;
  }
}
