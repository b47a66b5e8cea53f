// Tracers, muzzle flashes, impacts, explosions and smoke, from what the host says happened.
import { MathUtils, Vector3 } from "three";
import { colourOf } from "../../render/colour";
import type { Ink, Streaks } from "../../render/streaks";
import { type Frame, RoundPlace } from "../host/frame";
import type { Weapon } from "../host/protocol";
import { colours } from "../palette";
import { isDrawn, walks } from "./cast";
import { type ParticleStyle, Particles } from "./particles";

function inkOf(colour: string, softness: number, glow: number, leastPixels = 0, fade = 0): Ink {
  return { colour: colourOf(colour), softness, glow, leastPixels, fade };
}
const tracerInk = inkOf("#ff9d2e", 0.6, 0.35, 1.5, 1);
const ownBoltInk = inkOf("#2fb9ff", 0.7, 0.45, 3, 1);
const boltInk = inkOf("#ff5a1f", 0.7, 0.45, 3, 1);
const zoneInk = inkOf(colours.zone, 0.8, 0.5, 1.5, 1);

const styles = {
  beam: { ink: inkOf("#ffb347", 0.6, 0.3, 1.3, 0.6), lifeS: 0.09, opacity: 0.9, growth: 1, trailS: 0 },
  flash: { ink: inkOf("#ffa63d", 1, 0.75, 2), lifeS: 0.045, opacity: 1, growth: 1.3, trailS: 0 },
  spark: { ink: inkOf("#ffc860", 0.4, 0.7, 1, 0.8), lifeS: 0.35, opacity: 1, growth: 0.6, trailS: 0.05 },
  dust: { ink: inkOf("#b9a888", 1, 0, 1.5), lifeS: 0.8, opacity: 0.75, growth: 3.5, trailS: 0 },
  fire: { ink: inkOf("#ff7417", 1, 0.6, 3), lifeS: 0.6, opacity: 1, growth: 2.4, trailS: 0 },
  smoke: { ink: inkOf("#2c2a29", 1, 0, 1), lifeS: 2.2, opacity: 0.6, growth: 3.2, trailS: 0 },
  trail: { ink: inkOf("#d8d8d8", 1, 0), lifeS: 0.7, opacity: 0.5, growth: 3, trailS: 0 },
} satisfies Record<string, ParticleStyle>;

/** A round that takes longer than this to pass its shooter's radius can be watched, and is drawn as a bolt. */
const slowRoundS = 1 / 45;
const rifleMuzzle = new Vector3(0.9, -0.09, -0.2);
/** Of one shooter, in one frame. */
const mostFlashes = 3;
const [tracerS, puffEveryS] = [0.012, 0.07];
const [head, tail, velocity] = [new Vector3(), new Vector3(), new Vector3()];

export class Effects {
  private readonly particles = new Particles();
  /** How much larger than a bullet's each kind's effects are. */
  private readonly sizes: number[];
  private puffedAtS = 0;

  /** `unit` is the radius of a player's vehicle. */
  constructor(
    private readonly weapons: Weapon[],
    private readonly unit: number,
  ) {
    const isShell = ({ icons }: Weapon) =>
      icons.some(({ name, grade }) => name === "blast" || (name === "kinetic" && grade > 2));
    this.sizes = weapons.map((weapon) => (isShell(weapon) ? 5 : unit > 15 ? 3 : 1));
  }

  /** `muzzle` is where the followed body's weapon is drawn, if that is not where its rounds start. */
  add(streaks: Streaks, frame: Frame, muzzle?: Vector3): void {
    this.particles.nowS = frame.timeS;
    const puffs = frame.timeS - this.puffedAtS > puffEveryS;
    if (puffs) this.puffedAtS = frame.timeS;
    this.startShots(frame, muzzle);
    this.startImpacts(frame);
    this.startDeaths(frame);
    if (puffs) this.smoulder(frame);
    this.particles.add(streaks);
    this.addRounds(streaks, frame, puffs);
    const zone = frame.head.hud?.zone;
    if (zone && frame.self) this.addZone(streaks, zone, frame.self.middle);
  }

  private sizeOf(kind: number): number {
    return Math.min(this.unit, 0.6 + 0.3 * this.unit) * (this.sizes[kind] ?? 1);
  }

  private startShots({ head: { shots, self }, drawn, elapsedS }: Frame, muzzle?: Vector3): void {
    if (!shots) return;
    const { particles } = this;
    for (const [place, { shooter, kind, from, to }] of shots.entries()) {
      const body = drawn.get(shooter);
      const size = this.sizeOf(kind);
      const isHeld = muzzle && shooter === self;
      tail.fromArray(from);
      // A soldier's rounds leave from the eye, and are shown leaving the weapon.
      if (isHeld) tail.copy(muzzle);
      else if (body && walks(body.kind)) tail.add(head.copy(rifleMuzzle).applyQuaternion(body.eye.turn));
      if (to)
        particles.emit(styles.beam, head.fromArray(to), isHeld ? 0.003 : 0.014 * size).length.subVectors(tail, head);
      // In a long frame, a fast shooter has left its earlier flashes behind.
      if (this.weapons[kind]?.swing || !body || shots[place + mostFlashes]?.shooter === shooter) continue;
      const { velocity } = particles.emit(styles.flash, tail, isHeld ? 0.03 : 0.16 * size);
      velocity.subVectors(body.now.pose.position, body.before.pose.position).divideScalar(Math.max(elapsedS, 0.004));
    }
  }

  private startImpacts({ head: { impacts } }: Frame): void {
    if (!impacts) return;
    const { particles } = this;
    for (const { point, kind, radius, on } of impacts) {
      const size = this.sizeOf(kind);
      head.fromArray(point);
      if (radius > 0) this.explode(head, 0.6 * radius);
      if (on === "world") particles.scatter(styles.dust, head, 0.09 * size, 2, 0.5 * size, 0.5 * size);
      else particles.emit(styles.flash, head, 0.22 * size);
      particles.scatter(styles.spark, head, 0.01 * size, on === "world" ? 2 : 5, 4 * size);
    }
  }

  private startDeaths({ head: { deaths }, drawn, timeS }: Frame): void {
    if (!deaths) return;
    for (const { id, point } of deaths) {
      const body = drawn.get(id);
      if (body) body.diedAtS = timeS;
      if (body && (walks(body.kind) || body.kind.type.hull.length === 0)) continue;
      this.explode(body?.middle ?? head.fromArray(point), body?.kind.radius ?? this.unit);
    }
  }

  private explode(at: Vector3, radius: number): void {
    const { particles } = this;
    particles.scatter(styles.smoke, at, 0.4 * radius, 6, 0.7 * radius, 0.3 * radius);
    particles.scatter(styles.fire, at, 0.45 * radius, 10, 2.4 * radius);
    particles.scatter(styles.spark, at, 0.03 * radius, 18, 12 * radius);
    particles.emit(styles.flash, at, 2 * radius);
  }

  private smoulder({ drawn }: Frame): void {
    for (const body of drawn.all) {
      if (body.alive || !isDrawn(body) || walks(body.kind)) continue;
      const { radius } = body.kind;
      this.particles.scatter(styles.smoke, body.middle, 0.2 * radius, 1, 0.2 * radius, radius);
      this.particles.scatter(styles.fire, body.middle, 0.12 * radius, 1, 0.4 * radius, 0.6 * radius);
    }
  }

  private addRounds(streaks: Streaks, { rounds, self }: Frame, puffs: boolean): void {
    const { unit } = this;
    for (let at = 0; at < rounds.length; at += RoundPlace.end) {
      const kind = rounds[at + RoundPlace.kind] ?? 0;
      const size = this.sizeOf(kind);
      const speed = velocity.fromArray(rounds, at + RoundPlace.velocity).length();
      head.fromArray(rounds, at + RoundPlace.position);
      if (speed * slowRoundS < unit) {
        tail.copy(head).addScaledVector(velocity, -0.06);
        streaks.add(tail, head, 0.2 * unit, rounds[at + RoundPlace.own] ? ownBoltInk : boltInk);
        if (puffs && this.weapons[kind]?.blastRadius) this.particles.emit(styles.trail, tail, 0.1 * unit);
      } else {
        // A tracer that has just left the player's gun does not reach back through it.
        const flownS =
          self && rounds[at + RoundPlace.own] ? (head.distanceTo(self.middle) - 0.5 * unit) / speed : tracerS;
        streaks.add(
          tail.copy(head).addScaledVector(velocity, -MathUtils.clamp(flownS, 0, tracerS)),
          head,
          0.02 * size,
          tracerInk,
        );
      }
    }
  }

  /** Upright beams along the part of the circle that is near. */
  private addZone(streaks: Streaks, zone: number[], near: Vector3): void {
    const x = zone[0] ?? 0;
    const y = zone[1] ?? 0;
    const radius = zone[2] ?? 0;
    const beams = Math.max(24, Math.round(radius * 1.5));
    const nearest = Math.round((Math.atan2(near.y - y, near.x - x) / (2 * Math.PI)) * beams);
    const count = Math.min(beams, 120);
    for (let beam = 0; beam < count; beam++) {
      const angle = (2 * Math.PI * (nearest + beam - (count >> 1))) / beams;
      head.set(x + radius * Math.cos(angle), y + radius * Math.sin(angle), 0);
      streaks.add(tail.copy(head).setZ(24), head, 0.3, zoneInk, 0.55);
    }
  }
}
