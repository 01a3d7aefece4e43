// A new game, the past ones, and what is seldom wanted during a game.

/** @import { App } from "../../app.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { isBegun } from "../../game/record.js";
import { IconButton } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Icon } from "../icons.js";
import { lazy } from "../lazy.js";
import { go } from "../router.js";
import { openSettings } from "../settings-dialog.js";
import { mayUnrate } from "../unrating.js";
import { isCoached } from "./coaching.js";
import { PendingChange } from "./terms.js";

export const Setup = lazy(async () => (await import("./setup.js")).Setup);
const Share = lazy(async () => (await import("./share.js")).Share);

/** @param {{ app: App, fen: string, onOutput: () => void }} props `fen` is the position on the board. */
export function Menu({ app, fen, onOutput }) {
  const { game } = app.state;
  const [open, setOpen] = useState(/** @type {"menu" | "opponent" | "share" | null} */ (null));
  const onClose = () => setOpen(null);

  function newGame() {
    app.starter.newGame();
    if (!isBegun(game) || game.outcome) return;
    const action = { label: "Go back to it", run: () => go("play", { game: game.id }) };
    app.notify("Your unfinished game is kept.", { action });
  }

  const coached = isCoached(app.state);
  async function switchCoach() {
    if (!coached && !(await mayUnrate(app, "Turn the coach on"))) return;
    if (!coached) app.referee.unrate("coach");
    app.settings.update({ coach: !coached });
  }

  /** @param {IconName} name @param {string} label @param {() => void} run */
  const item = (name, label, run) =>
    h(
      "li",
      null,
      h("button", { type: "button", class: "item", onClick: () => (onClose(), run()) }, h(Icon, { name }), label),
    );
  return h(
    "div",
    { class: "play-menu" },
    h(IconButton, { icon: "plus", label: "New game", onClick: newGame }),
    h(IconButton, { icon: "history", label: "Past games", onClick: () => go("play", { view: "games" }) }),
    h(IconButton, { icon: "more", label: "More", onClick: () => setOpen("menu") }),
    open === "menu" &&
      h(
        Dialog,
        { title: "This game", onClose },
        h(
          "ul",
          { class: "list" },
          item("share", "Share or download", () => setOpen("share")),
          item("players", "Change the opponent", () => setOpen("opponent")),
          !game.outcome && item("hint", `Turn the coach ${coached ? "off" : "on"}`, switchCoach),
          item("study", "Open in Study", () => go("study", { game: game.id })),
          item("lab", "Model output", onOutput),
          item("settings", "Settings", openSettings),
        ),
      ),
    open === "opponent" && h(Dialog, { title: "Your opponent", onClose }, h(Setup, { app }), h(PendingChange, { app })),
    open === "share" && h(Dialog, { title: "Share or download", onClose }, h(Share, { app, fen })),
  );
}
