// Sounds, made on the spot so that there is nothing to download.

/** @import { App } from "../app.js" */

/** @type {Record<string, [hertz: number, startS: number, lengthS: number, volume: number][]>} */
const NOTES = {
  move: [
    [240, 0, 0.07, 0.45],
    [720, 0, 0.025, 0.16],
  ],
  capture: [
    [330, 0, 0.05, 0.45],
    [1100, 0, 0.02, 0.18],
    [200, 0.045, 0.08, 0.45],
  ],
  check: [
    [240, 0, 0.07, 0.4],
    [880, 0.02, 0.2, 0.1],
  ],
  end: [
    [392, 0, 0.45, 0.14],
    [494, 0.11, 0.45, 0.14],
    [587, 0.22, 0.7, 0.14],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

/** Opening the device can take tens of milliseconds, so it is done as the page starts and not at the first move. */
export function prepareSound() {
  if (audio || typeof AudioContext === "undefined") return;
  audio = new AudioContext();
  // Browsers let a page sound only after a gesture.
  for (const gesture of ["pointerup", "keyup"]) {
    document.addEventListener(gesture, () => {
      if (audio?.state === "suspended" && navigator.userActivation?.isActive !== false) audio.resume();
    });
  }
}

/** @param {App} app @param {"move" | "capture" | "check" | "end"} name */
export function playSound(app, name) {
  if (!app.state.settings.sound || audio?.state !== "running") return;
  for (const [hertz, startS, lengthS, volume] of NOTES[name]) {
    const at = audio.currentTime + startS;
    const [tone, gain] = [
      new OscillatorNode(audio, { type: "triangle", frequency: hertz }),
      new GainNode(audio, { gain: volume }),
    ];
    gain.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, at + lengthS);
    tone.connect(gain).connect(audio.destination);
    tone.onended = () => gain.disconnect();
    tone.start(at);
    tone.stop(at + lengthS);
  }
}

/** @param {App} app @param {string} san */
export function playMoveSound(app, san) {
  playSound(app, san.endsWith("+") ? "check" : san.includes("x") ? "capture" : "move");
}
