// The replay's controls: play, step, speed and the scrubber.
import { button, dropDown } from "./controls.js";
import { page } from "./data.js";
import { fill, html, set } from "./dom.js";
import { arrival } from "./times.js";

/** @import { Player } from "./player.js" */

const SPEEDS = [0.5, 1, 2, 4];
const STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowDown", -1],
  ["ArrowRight", 1],
  ["ArrowUp", 1],
]);

/** @param {Player} player */
export function transport(player) {
  const { moments } = player;
  const firstAt = moments[0].at;
  const clockName = page.tape.timed ? "Arrival clock" : "Place on the tape";
  const play = button("Play", () => player.toggle(), "primary");
  const max = moments[moments.length - 1].at - firstAt;
  const scrubber = html("input", { type: "range", max, "aria-label": clockName });
  const reading = html("b");
  scrubber.addEventListener("input", () => player.seek(firstAt + scrubber.valueAsNumber));
  // The browser's own step is a millisecond, in which nothing happens.
  scrubber.addEventListener("keydown", (event) => {
    const move = STEPS.get(event.key);
    if (move === undefined) return;
    event.preventDefault();
    player.jumpTo(player.index + move);
  });

  const parts = [
    play,
    button("Step", () => player.step()),
    button("Restart", () => player.jumpTo(0)),
    dropDown(
      "Speed",
      SPEEDS.map((speed) => `${speed}×`),
      1,
      (i) => (player.speed = SPEEDS[i]),
    ),
    scrubber,
    html("span", { class: "clock" }, html("small", {}, clockName), reading),
  ];

  function refresh() {
    const action = player.playing ? "Pause" : "Play";
    // Replacing the text under a pressed pointer would swallow the click.
    if (play.textContent !== action) fill(play, action);
    const text = player.index === 0 ? "start" : arrival(player.moment.at);
    scrubber.valueAsNumber = player.moment.at - firstAt;
    set(scrubber, { "aria-valuetext": text });
    fill(reading, text);
  }
  return { parts, refresh };
}
