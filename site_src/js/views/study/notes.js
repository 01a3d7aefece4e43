// Writing on the move in view: words, glyphs and arrows.

/** @import { Editor } from "../../study/editor.js" */
/** @import { Shape } from "../../study/notes.js" */
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { moveNumber } from "../../game/record.js";
import { GLYPH_GROUPS, GLYPHS, shapesOf, textOf, withText } from "../../study/notes.js";
import { nodeAt } from "../../study/tree.js";
import { Button, Segmented } from "../controls.js";

const MAX_TYPED_CHARS = 20_000;
/** @type {{ value: Shape["kind"] | null, label: string }[]} */
const PENS = [
  { value: null, label: "Off" },
  { value: "green", label: "Green" },
  { value: "red", label: "Red" },
  { value: "blue", label: "Blue" },
  { value: "yellow", label: "Yellow" },
];

/** @param {{ editor: Editor, pen: Shape["kind"] | null, onPen: (pen: Shape["kind"] | null) => void }} props */
export function Notes({ editor, pen, onPen }) {
  const { state, node, can } = editor;
  const { tree, path } = state;
  const name = path.length > 0 && `${moveNumber(nodeAt(tree.root, path.slice(0, -1)).fen)} ${node.san}`;
  const glyphButton = (/** @type {number} */ nag) => {
    const { sign, name } = GLYPHS.get(nag) ?? { sign: `$${nag}`, name: `Glyph ${nag}` };
    const naming = { "aria-label": name, title: name, "aria-pressed": node.nags.includes(nag) };
    return h("button", { type: "button", ...naming, "data-nag": nag, onClick: () => editor.toggleGlyph(nag) }, sign);
  };
  const rare = node.nags.filter((nag) => !GLYPH_GROUPS.flat().includes(nag));
  return h(
    "div",
    { class: "stack" },
    node.startingComments.length > 0 &&
      h(Comment, { editor, field: "startingComments", label: `Comment before ${name}` }),
    h(Comment, { editor, field: "comments", label: name ? `Comment on ${name}` : "Comment on the start" }),
    name &&
      [[...GLYPH_GROUPS[0], ...rare], GLYPH_GROUPS[1]].map((nags) =>
        h("div", { class: "study-glyphs" }, nags.map(glyphButton)),
      ),
    h(Segmented, { label: "Draw arrows and circles", options: PENS, value: pen, onChange: onPen }),
    h(
      "div",
      { class: "row" },
      shapesOf(node).length > 0 && h(Button, { small: true, onClick: () => editor.clearShapes() }, "Clear the drawing"),
      can.makeMainLine && h(Button, { small: true, onClick: () => editor.makeMainLine() }, "Make it the main line"),
    ),
  );
}

/**
 * What is typed is stored trimmed, so the box is rewritten only when the comment has changed in some other way.
 * @param {{ editor: Editor, field: "comments" | "startingComments", label: string }} props
 */
function Comment({ editor, field, label }) {
  const ref = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const text = textOf(editor.node[field]);
  useLayoutEffect(() => {
    if (ref.current && textOf(withText([], ref.current.value)) !== text) ref.current.value = text;
  });
  const onInput = () => editor.write(ref.current?.value ?? "", field);
  return h(
    "div",
    { class: "field study-comment" },
    h("label", { for: `study-${field}` }, label),
    h("textarea", { ref, id: `study-${field}`, rows: 3, maxLength: MAX_TYPED_CHARS, onInput }),
  );
}
