// The replay's clock: which moment is shown, and which balls are in the air.
import { page } from "./data.js";

const FLIGHT_MS = 1100;
const WHOLE_REPLAY_MS = 24_000;
const LONGEST_BEAT_MS = 1200;

/** The start, each arrival, and each closing of a lid or a hatch between arrivals. */
function allMoments() {
  const { arrivals } = page.excerpt;
  const closings = page.replays
    .flatMap((replay) => replay.track.rises)
    .filter(({ seen, at, movesLid }) => {
      const between =
        seen > 0 && at > arrivals[seen - 1].at && at < (arrivals[seen]?.at ?? Infinity);
      return movesLid && between;
    });
  /** @type {Moment[]} */
  const moments = [
    { seen: 0, at: arrivals[0].at - 1 },
    ...arrivals.map(({ at }, index) => ({ seen: index + 1, at })),
    ...closings,
  ];
  return moments
    .sort((a, b) => a.seen - b.seen || a.at - b.at)
    .filter((each, i) => each.seen !== moments[i - 1]?.seen || each.at !== moments[i - 1].at);
}

export class Player {
  moments = allMoments();
  /** It opens on the outcome, which is also what a printed page shows. */
  index = this.moments.length - 1;
  playing = false;
  speed = 1;
  /** @type {Map<number, number>} how far each ball in the air has got, from 0 to 1 */
  flights = new Map();

  #beatMs = Math.min(LONGEST_BEAT_MS, WHOLE_REPLAY_MS / this.moments.length);
  #sinceBeatMs = 0;
  #animating = false;
  #still = matchMedia("(prefers-reduced-motion: reduce)");
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get moment() {
    return this.moments[this.index];
  }

  get #atEnd() {
    return this.index === this.moments.length - 1;
  }

  toggle() {
    if (this.playing) {
      this.playing = false;
      this.#onChange();
      return;
    }
    if (this.#atEnd) this.jumpTo(0);
    this.playing = true;
    this.#advance();
    this.#animate();
  }

  /** Goes on by one moment; from the end, it starts again. */
  step() {
    if (this.#atEnd) this.jumpTo(0);
    this.playing = false;
    this.#advance();
    this.#animate();
  }

  /** @param {number} index */
  jumpTo(index) {
    this.index = Math.max(0, Math.min(this.moments.length - 1, index));
    this.playing = false;
    this.flights.clear();
    this.#onChange();
  }

  /** @param {number} at a reading of the arrival clock */
  seek(at) {
    this.jumpTo(this.moments.findLastIndex((moment) => moment.at <= at));
  }

  #advance() {
    const { seen } = this.moment;
    this.index++;
    this.#sinceBeatMs = 0;
    if (this.moment.seen > seen && !this.#still.matches) this.flights.set(seen, 0);
    if (this.#atEnd) this.playing = false;
  }

  #animate() {
    this.#onChange();
    if (this.#animating) return;
    this.#animating = true;
    let lastMs = performance.now();
    const frame = (/** @type {number} */ nowMs) => {
      this.#elapse(this.speed * Math.max(0, nowMs - lastMs));
      lastMs = nowMs;
      this.#onChange();
      this.#animating = this.playing || this.flights.size > 0;
      if (this.#animating) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  /** @param {number} millis */
  #elapse(millis) {
    for (const [ball, progress] of this.flights) {
      const further = progress + millis / FLIGHT_MS;
      if (further < 1) this.flights.set(ball, further);
      else this.flights.delete(ball);
    }
    this.#sinceBeatMs += millis;
    if (this.playing && this.#sinceBeatMs >= this.#beatMs) this.#advance();
  }
}
