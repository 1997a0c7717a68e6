// What needs a person, each with the SQL that settles it.

import { chip, html, onPress, show } from "./dom.js";
import { Feed, get, linkFault } from "./feed.js";
import { showPager } from "./pager.js";
import { moveTo, place, watch } from "./place.js";
import { MINUTE, count, duration, moment, phrase } from "./words.js";

const PAGE = 5;
const panel = document.querySelector("#attention");
let offset = 0;

const feed = new Feed(panel, 5, (signal) => get("attention", { kind: place.kind, limit: PAGE, offset }, signal), draw,
  (fault) => show(panel.querySelector(".items"), html("li", {}, linkFault(fault, "kind"))));

function draw(data) {
  const all = data.kinds.reduce((sum, kind) => sum + kind.count, 0);
  const filter = (kind, label, number) =>
    chip({ "data-kind": kind, "aria-pressed": kind === data.kind }, label, number);
  const hidden = data.overdue - data.items.filter((item) => item.overdue).length;

  document.title = all ? `(${count(all)}) tgu console` : "tgu console";
  show(panel.querySelector(".chips"),
    all > 0 && filter("", "All", all), data.kinds.map((kind) => filter(kind.kind, phrase(kind.kind), kind.count)),
    hidden > 0 && Boolean(data.kind || data.offset)
      && chip({ "data-kind": "", class: "alarm" }, "▲ Overdue, not shown here", hidden));
  showPager(panel.querySelector(".pager"), data, PAGE);
  show(panel.querySelector(".items"),
    data.items.map((item) => row(item, Date.parse(data.now))),
    !all && html("li", { class: "empty" }, "✓ Nothing needs attention."));

  // A filter or a page that has emptied must not come back by itself.
  offset = data.kind === place.kind ? data.offset : 0;
  moveTo({ kind: data.kind });
}

function deadline(left) {
  if (left > 0) return `Act within ${duration(left)}`;
  return left > -MINUTE ? "▲ Act now" : `▲ ${duration(-left)} overdue`;
}

function subject(item) {
  const link = (name, id, text) => id && html("button", { class: "link", [`data-${name}`]: id }, text);
  return link("plan", item.planId, "Open the plan") || link("request", item.requestId, "Show the request")
    || link("spacecraft", item.spacecraftId, `Show ${item.subject}`) || html("small", {}, item.subject);
}

function row(item, now) {
  return html("li", { "data-key": `${item.kind} ${item.subject}`, class: item.overdue ? "overdue" : null },
    html("div", {}, html("strong", {}, phrase(item.kind)), subject(item)),
    html("div", {},
      html("span", { class: "due", title: item.actBy && `${moment(item.actBy)} UTC` },
        item.actBy ? deadline(Date.parse(item.actBy) - now) : "No deadline"),
      item.since && html("small", { title: `${moment(item.since)} UTC` },
        `Began ${duration(Math.max(now - Date.parse(item.since), 0))} ago`)),
    html("p", {}, item.detail),
    item.remedy && html("div", { class: "remedy" },
      html("code", {}, item.remedy), html("button", { "data-copy": "", "aria-live": "polite" }, "Copy")));
}

/** The clipboard API needs HTTPS or localhost. Elsewhere the remedy is left selected. */
async function copy(_, button) {
  const remedy = button.previousSibling;
  getSelection().selectAllChildren(remedy);
  try {
    await navigator.clipboard.writeText(remedy.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C";
  }
}

export function startAttention() {
  onPress(panel, "copy", copy);
  onPress(panel, "offset", (to) => {
    offset = Number(to);
    feed.refresh();
  });
  onPress(panel, "kind", (kind) => {
    offset = 0;
    moveTo({ kind });
    feed.refresh();
  });
  watch(["kind"], () => feed.refresh());
}
