// What a game's world looks like. Names and units are those of harness/play/recording/recording.capnp.

export enum Shape {
  box,
  sphere,
  capsule,
}

export interface StoredPart {
  name: string;
  shape: Shape;
  placing: number[];
  carrier: number;
}

export interface EntityType {
  name: string;
  hull: StoredPart[];
  innards: StoredPart[];
  markerRadius: number;
  eye: number[];
  canopy: number;
}

export interface Ground {
  cell: number;
  columns: number;
  heights: number[];
}

export interface Header {
  game: string;
  policy: string;
  tickHz: number;
  clients: string[];
  types: EntityType[];
  ground?: Ground;
  blocks: { pose: number[]; halfSize: number[] }[];
  fieldHalfSize: number[];
}
