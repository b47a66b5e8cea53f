// A glTF file, made ready for the stage.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  LoadingManager,
  Matrix4,
  Mesh,
  type MeshStandardMaterial,
  NoColorSpace,
  type Object3D,
  type Texture,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** How a node moves about its own origin. It is `motion` in the node's extras. */
export type Motion = "spin" | "aim" | "hover" | "crouch" | "left stride" | "right stride";

export interface ModelPiece {
  /** In the model's frame, with the games' axes. */
  geometry: BufferGeometry;
  texture: Texture | null;
  /** Of its node and of that node's ancestors, nearest first. */
  names: string[];
  pivot: Vector3;
  motion?: Motion;
}

/** glTF has +z forward, +x left and +y up. */
const fromGltf = new Matrix4().set(0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);

/** The fourth number of a vertex's paint. */
enum Finish {
  plain,
  team,
  glow,
}

/** Plain floats, whatever the file's packing, with the material's colour in each vertex. */
function painted({ geometry: source, matrixWorld }: Mesh, material: MeshStandardMaterial): BufferGeometry {
  if (!source.hasAttribute("normal")) source.computeVertexNormals();
  const { count } = source.getAttribute("position");
  const unpacked = (name: string, size: number, fallback = 0) => {
    const attribute = source.hasAttribute(name) ? source.getAttribute(name) : undefined;
    const numbers = new Float32Array(count * size).fill(fallback);
    for (let vertex = 0; attribute && vertex < count; vertex++) {
      for (let axis = 0; axis < Math.min(size, attribute.itemSize); axis++)
        numbers[vertex * size + axis] = attribute.getComponent(vertex, axis);
    }
    return new BufferAttribute(numbers, size);
  };
  const glows = material.emissive?.getHex() > 0 && !material.emissiveMap;
  const finish = glows ? Finish.glow : material.name === "team" ? Finish.team : Finish.plain;
  const paint = unpacked("color", 4, 1);
  const colour = new Color();
  for (let vertex = 0; vertex < count; vertex++) {
    const { r, g, b } = glows ? material.emissive : colour.fromBufferAttribute(paint, vertex).multiply(material.color);
    paint.setXYZW(vertex, r, g, b, finish);
  }
  const corners = source.index ? Array.from(source.index.array) : Array.from({ length: count }, (_, vertex) => vertex);
  return new BufferGeometry()
    .setIndex(matrixWorld.determinant() < 0 ? corners.reverse() : corners)
    .setAttribute("position", unpacked("position", 3))
    .setAttribute("normal", unpacked("normal", 3))
    .setAttribute("uv", unpacked("uv", 2))
    .setAttribute("paint", paint)
    .applyMatrix4(fromGltf.clone().multiply(matrixWorld));
}

export async function parseModel(glb: ArrayBuffer): Promise<ModelPiece[]> {
  if (new TextDecoder().decode(glb.slice(0, 4)) !== "glTF") throw new Error("it does not start with glTF");
  const onlyWithin = new LoadingManager().setURLModifier((address) => {
    if (!/^(blob|data):/.test(address)) throw new Error(`it refers to ${address}, and must hold all its data itself`);
    return address;
  });
  const { scene } = await new GLTFLoader(onlyWithin).parseAsync(glb, "");
  scene.updateMatrixWorld();
  const groups = new Map<string, Omit<ModelPiece, "geometry"> & { geometries: BufferGeometry[] }>();
  scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const material = mesh.material as MeshStandardMaterial;
    const line: Object3D[] = [mesh];
    mesh.traverseAncestors((ancestor) => line.push(ancestor));
    const names = line.flatMap(({ userData }) => (typeof userData["name"] === "string" ? [userData["name"]] : []));
    const mover = line.find(({ userData }) => userData["motion"]);
    const key = JSON.stringify([names, mover?.id, material.map?.id]);
    const pivot = (mover ?? scene).getWorldPosition(new Vector3()).applyMatrix4(fromGltf);
    const texture = material.map && Object.assign(material.map, { colorSpace: NoColorSpace });
    const group = groups.get(key) ?? {
      names,
      pivot,
      texture,
      motion: mover?.userData["motion"] as Motion,
      geometries: [],
    };
    groups.set(key, group);
    group.geometries.push(painted(mesh, material));
  });
  if (groups.size === 0) throw new Error("it has no mesh");
  return [...groups.values()].map(({ geometries, ...piece }) => ({ ...piece, geometry: mergeGeometries(geometries) }));
}
