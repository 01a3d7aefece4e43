import "fake-indexeddb/auto";

import { PlayerService } from "../../../site_src/js/players/service.js";

const SCALES = {
  lichess: [
    [400, 400],
    [3200, 3200],
  ],
  "chess.com": [
    [400, 800],
    [2000, 2400],
  ],
  fide: [[1400, 1550]],
};
let services = 0;

/** An empty one, or with the name of an earlier one, the same service after a reload. */
export const newService = (name = `service-${services++}`) => new PlayerService(name, SCALES);
