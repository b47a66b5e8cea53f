// Runs when the pages are built, and makes each shipped model as binary glTF.
import { Document, type Material, WebIO } from "@gltf-transform/core";
import { BufferAttribute, type BufferGeometry, Color, Matrix4 } from "three";
import { mergeGeometries, mergeVertices, toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import { arenaTanks } from "./arena_tanks";
import { infantry } from "./infantry";
import type { Paint, Piece } from "./kit";
import { props } from "./props";
import { ships } from "./ships";
import { vehicles } from "./vehicles";

/** glTF has +z forward, +x left and +y up. */
const toGltf = new Matrix4().set(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1);
/** Faces that meet at less than this are shaded as one curve. */
const creaseRad = 0.66;
/** Normals are creased on a grid of centimetres, which is too coarse for a rifle's parts unless they are enlarged. */
const enlargement = 100;

/** Plain and team colours are given by vertex, so that few materials are needed. */
function materialOf(document: Document, paint: Paint): Material {
  const name = typeof paint === "string" ? "plain" : "team" in paint ? "team" : `glow ${paint.glow}`;
  const known = document.getRoot().listMaterials();
  const material = known.find((one) => one.getName() === name) ?? document.createMaterial(name);
  if (typeof paint !== "string" && "glow" in paint) {
    const { r, g, b } = new Color(paint.glow);
    material.setEmissiveFactor([r, g, b]);
  }
  return material.setMetallicFactor(0).setRoughnessFactor(0.7);
}

function painted(solid: BufferGeometry, paint: Paint): BufferGeometry {
  const large = solid.deleteAttribute("uv").scale(enlargement, enlargement, enlargement);
  const geometry = toCreasedNormals(large, creaseRad).scale(1 / enlargement, 1 / enlargement, 1 / enlargement);
  const colour = new Color(typeof paint === "string" ? paint : "team" in paint ? paint.team : paint.glow).toArray();
  const colours = Float32Array.from(
    { length: 3 * geometry.getAttribute("position").count },
    (_, i) => colour[i % 3] ?? 0,
  );
  return geometry.setAttribute("color", new BufferAttribute(colours, 3));
}

function glbOf(pieces: Piece[]): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  for (const { name, pivot, motion, solids } of pieces) {
    const [x, y, z] = pivot;
    const byMaterial = new Map<Material, BufferGeometry[]>();
    for (const { geometry, paint } of solids) {
      const material = materialOf(document, paint);
      byMaterial.set(material, [...(byMaterial.get(material) ?? []), painted(geometry, paint)]);
    }
    const mesh = document.createMesh(name);
    for (const [material, geometries] of byMaterial) {
      const whole = mergeVertices(mergeGeometries(geometries)).translate(-x, -y, -z).applyMatrix4(toGltf);
      const vectors = (attribute: string) =>
        document
          .createAccessor("", buffer)
          .setType("VEC3")
          .setArray(Float32Array.from(whole.getAttribute(attribute).array));
      const primitive = document
        .createPrimitive()
        .setMaterial(material)
        .setIndices(document.createAccessor("", buffer).setArray(Uint16Array.from(whole.index?.array ?? [])))
        .setAttribute("POSITION", vectors("position"))
        .setAttribute("NORMAL", vectors("normal"))
        .setAttribute("COLOR_0", vectors("color"));
      mesh.addPrimitive(primitive);
    }
    const node = document.createNode(name).setMesh(mesh).setTranslation([y, z, x]);
    scene.addChild(motion ? node.setExtras({ motion }) : node);
  }
  return new WebIO().writeBinary(document);
}

export function generateModels(): Promise<[name: string, glb: Uint8Array][]> {
  const makers = Object.entries({ ...arenaTanks, ...ships, ...vehicles, ...infantry, ...props });
  return Promise.all(makers.map(async ([name, make]) => [name, await glbOf([make()].flat())]));
}
