/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
import { h } from "preact";
import { playerListOf } from "../../players/player-list.js";
import { Button } from "../controls.js";
import { href } from "../router.js";

/**
 * If all their games are in one colour, their bot takes it.
 * @param {{ app: App, player: Player, kind: "primary" | "soft", label?: string }} props
 */
export function PlayBot({ app, player, kind, label = "Play their bot" }) {
  const [bot, { chosen, colors }] = [playerListOf(app).botOf(player.id), player.summary];
  const color = colors.w === 0 ? "w" : colors.b === 0 ? "b" : null;
  const refuse = () =>
    app.notify(chosen > 0 ? "This site has no model for a player's bot." : "No game is chosen.", { kind: "error" });
  return h(Button, bot ? { kind, href: href("play", { bot: bot.id, color }) } : { kind, onClick: refuse }, label);
}
