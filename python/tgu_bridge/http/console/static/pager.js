import { html, show } from "./dom.js";
import { count } from "./words.js";

/** Its buttons carry data-offset. They are never `disabled`, which would drop the keyboard's focus on the last page. */
export function showPager(pager, { offset, total }, size) {
  const button = (label, sign, to) =>
    html("button", { "aria-label": label, "data-offset": to, "aria-disabled": to === offset || to >= total }, sign);
  show(pager, (total > size || offset > 0) && [
    html("span", {}, `${count(offset + 1)}–${count(Math.min(offset + size, total))} of ${count(total)}`),
    html("span", { class: "joined" },
      button("Previous page", "‹", Math.max(offset - size, 0)), button("Next page", "›", offset + size)),
  ]);
}
