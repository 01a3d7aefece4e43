import { h } from "preact";

/** Strokes on a grid of 24. */
const ICONS = {
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  flip: "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
  undo: "M9 5L4 10l5 5M4 10h10.5a4.5 4.5 0 010 9H11",
  hint: "M9.5 20.5h5M9 17v-2.3a6 6 0 116 0V17z",
  draw: "M5 9h14M5 15h14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  again: "M19.5 13a7.5 7.5 0 11-2.2-6.3L20 9.5M20 4.5v5h-5",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  play: "M8 5l11 7-11 7z",
  sound: "M4 9.5v5h3.5L12 19V5L7.5 9.5zM15.5 9a4.2 4.2 0 010 6M18.3 6.3a8 8 0 010 11.4",
  muted: "M4 9.5v5h3.5L12 19V5L7.5 9.5zM16 9.5l5 5M21 9.5l-5 5",
  theme: "M20 14.2A8.3 8.3 0 019.8 4 8.3 8.3 0 1020 14.2z",
  close: "M6 6l12 12M18 6L6 18",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 016 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 01-6-6L7 11",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  upload: "M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  home: "M4 11l8-7 8 7M6 9.5V20h4.5v-5.5h3V20H18V9.5",
  pawn: "M12 3.5a3 3 0 100 6 3 3 0 000-6zM8.5 11h7M10.2 11c0 3-1 4.5-2.7 6.5h9c-1.7-2-2.7-3.5-2.7-6.5M6 20.5h12",
  study: "M12 6.5C10 5 7 4.5 3.5 5v13.5c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5zV20",
  learn: "M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM12 7.7a4.3 4.3 0 100 8.6 4.3 4.3 0 000-8.6zM12 12v.01",
  players:
    "M9 4.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2.5 20c.5-3.5 3-5.5 6.5-5.5s6 2 6.5 5.5M15.5 4.8a3.5 3.5 0 010 6.4M18 15c2 .8 3.2 2.5 3.5 5",
  person: "M12 4a3.8 3.8 0 100 7.6 3.8 3.8 0 000-7.6zM4.5 20.5c.6-3.8 3.5-5.8 7.5-5.8s6.9 2 7.5 5.8",
  lab: "M9 3.5h6M10 3.5v6L4.8 18.5a1.3 1.3 0 001.2 2h12a1.3 1.3 0 001.2-2L14 9.5v-6M7 15h10",
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 14.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  more: "M5 11.4a.6 .6 0 100 1.2 .6 .6 0 000-1.2zM12 11.4a.6 .6 0 100 1.2 .6 .6 0 000-1.2zM19 11.4a.6 .6 0 100 1.2 .6 .6 0 000-1.2z",
  share: "M12 15V4M8 7.5l4-4 4 4M7 11H5v9h14v-9h-2",
  redo: "M15 5l5 5-5 5M20 10H9.5a4.5 4.5 0 000 9H13",
  up: "M12 19V5M6 11l6-6 6 6",
  pause: "M8.5 5v14M15.5 5v14",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  comment: "M4 5h16v11H10l-4 4v-4H4z",
  history: "M4.5 12a7.5 7.5 0 102.2-5.3L4 9.5M4 4.5v5h5M12 8v4.5l3 1.5",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {{ name: IconName }} props */
export const Icon = ({ name }) =>
  h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** @param {{ piece: string }} props Such as "wq". The sprite is in the page's template. */
export const Piece = ({ piece }) =>
  h("svg", { class: "piece-image", viewBox: "0 0 40 40", "aria-hidden": true }, h("use", { href: `#${piece}` }));
