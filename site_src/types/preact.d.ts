// Preact's own `h` takes any tag with any attributes. This one is checked as JSX would be; tsconfig.json puts it in its place.

import type { Attributes, ComponentChildren, ComponentType, JSX, VNode } from "../../node_modules/preact/src/index";

export * from "../../node_modules/preact/src/index";

type MoreAttributes = {
  [name: `data-${string}`]: string | number | boolean | null | undefined;
  webkitdirectory?: boolean;
};

export function h<Tag extends keyof JSX.IntrinsicElements>(
  tag: Tag,
  attributes: (JSX.IntrinsicElements[Tag] & MoreAttributes) | null,
  ...children: ComponentChildren[]
): VNode<any>;
export function h<Props>(
  component: ComponentType<Props>,
  props: (Attributes & Props) | null,
  ...children: ComponentChildren[]
): VNode<any>;
