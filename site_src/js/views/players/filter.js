// Choosing a player's games by speed, colour and date.

/** @import { Filter } from "../../players/games.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
/** @import { Work } from "./work.js" */
import { ALL_GAMES, SPEEDS } from "../../players/games.js";
import { counted } from "../../players/player-list.js";
import { field, segmented } from "../controls.js";
import { el, setText } from "../dom.js";

const SPEED_NAMES = {
  bullet: "Bullet",
  blitz: "Blitz",
  rapid: "Rapid",
  classical: "Classical",
  untimed: "Daily or no clock",
};

/**
 * @param {PlayerList} playerList
 * @param {Work} work
 */
export function mountFilter(playerList, work) {
  let [id, filter, saving] = ["", ALL_GAMES, 0];

  /** @param {Partial<Filter>} changes */
  async function change(changes) {
    filter = { ...filter, ...changes };
    draw();
    saving++;
    try {
      await playerList.service.update(id, { filter }).finally(() => saving--);
      await playerList.refresh();
    } catch (error) {
      work.fail(error);
    }
  }

  const chips = SPEEDS.map((speed) => {
    const onclick = () =>
      change({ speeds: SPEEDS.filter((other) => filter.speeds.includes(other) !== (other === speed)) });
    return el("button", { type: "button", class: "chip", onclick }, SPEED_NAMES[speed]);
  });
  const color = segmented({
    label: "Their colour",
    options: /** @type {const} */ ([
      { value: null, label: "Both" },
      { value: "w", label: "White" },
      { value: "b", label: "Black" },
    ]),
    onChange: (value) => change({ color: value }),
  });
  const [since, until] = ["since", "until"].map((name) => {
    const input = el("input", { type: "date", max: "9999-12-31" });
    input.addEventListener("change", () => change({ [name]: input.value || null }));
    return input;
  });
  const note = el("p", { class: "note", role: "status" });

  function draw() {
    chips.forEach((chip, index) => (chip.ariaPressed = String(filter.speeds.includes(SPEEDS[index]))));
    color.set(filter.color);
    if (since.value !== (filter.since ?? "")) since.value = filter.since ?? "";
    if (until.value !== (filter.until ?? "")) until.value = filter.until ?? "";
  }

  return {
    node: el(
      "div",
      { class: "stack" },
      el("div", { class: "row", role: "group", "aria-label": "Speeds" }, chips),
      color,
      el("div", { class: "pair even" }, field("From", since), field("To", until)),
      note,
    ),
    /** @param {Player} player */
    show(player) {
      if (saving > 0 && player.id === id) return;
      ({ id, filter } = player);
      draw();
      const { chosen, undated } = player.summary;
      const left =
        undated > 0 && (filter.since || filter.until)
          ? ` Left out for having no full date: ${counted(undated, "game")}.`
          : "";
      setText(note, `The bot, the openings and the report use ${counted(chosen, "game")}.${left}`);
    },
  };
}
