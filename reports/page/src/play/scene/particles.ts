import { Vector3 } from "three";
import type { Ink, Streaks } from "../../render/streaks";

const mostParticles = 1500;
const [head, tail] = [new Vector3(), new Vector3()];

export interface ParticleStyle {
  ink: Ink;
  lifeS: number;
  opacity: number;
  /** Its radius at its end, as a multiple of that at its start. */
  growth: number;
  /** It is stretched over this much of its flight. */
  trailS: number;
}

class Particle {
  readonly from = new Vector3();
  readonly velocity = new Vector3();
  /** From its head to its tail, besides its trail. */
  readonly length = new Vector3();
  style?: ParticleStyle;
  bornS = 0.5;
  radius = 0.5;
}

/** Sparks, flashes and smoke. When there are too many, the oldest go. */
export class Particles {
  private readonly ring = Array.from({ length: mostParticles }, () => new Particle());
  private next = 0;
  nowS = 0;

  /** It starts at rest and round. The caller may then set its velocity and length. */
  emit(style: ParticleStyle, at: Vector3, radius: number): Particle {
    const particle = this.ring[this.next] as Particle;
    this.next = (this.next + 1) % mostParticles;
    particle.style = style;
    particle.bornS = this.nowS;
    particle.radius = radius;
    particle.from.copy(at);
    particle.velocity.setScalar(0);
    particle.length.setScalar(0);
    return particle;
  }

  /** `count` of them, flying every way at up to `speed`, and rising at `rise`. */
  scatter(style: ParticleStyle, at: Vector3, radius: number, count: number, speed: number, rise = 0): void {
    for (let made = 0; made < count; made++) {
      const { velocity } = this.emit(style, at, radius * (0.6 + 0.8 * Math.random()));
      velocity.randomDirection().multiplyScalar(speed * (0.3 + 0.7 * Math.random())).z += rise;
    }
  }

  add(streaks: Streaks): void {
    for (let place = 0; place < mostParticles; place++) {
      const particle = this.ring[(this.next + place) % mostParticles] as Particle;
      const { style } = particle;
      if (!style) continue;
      const ageS = this.nowS - particle.bornS;
      const spent = ageS / style.lifeS;
      if (spent >= 1) {
        particle.style = undefined;
        continue;
      }
      // It slows to a stop as it ends.
      head.copy(particle.from).addScaledVector(particle.velocity, ageS * (1 - spent / 2));
      tail.addVectors(head, particle.length).addScaledVector(particle.velocity, -Math.min(ageS, style.trailS));
      streaks.add(
        tail,
        head,
        particle.radius * (1 + (style.growth - 1) * Math.sqrt(spent)),
        style.ink,
        style.opacity * (1 - spent),
      );
    }
  }
}
