/** @type {(count: number, noun: string) => string} "1 game", "1,200 studies". */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;
