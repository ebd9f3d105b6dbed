// The texts, by status, with the one changed last at the top.

import { ask } from "./api.js";
import { $, make } from "./dom.js";
import { act, editor, open } from "./editor.js";

const PAGE = 50;
const NAMES = { finished: "Finished", open: "To do", skipped: "Skipped" };
let [status, limit, counts, drawn] = ["finished", PAGE, {}, ""];

export async function drawList(newest = counts) {
  counts = newest;
  const wanted = JSON.stringify([status, limit, counts, editor.sheet?.number]);
  if (wanted === drawn) return;
  const texts = await ask("GET", `texts?status=${status}&limit=${limit}`);
  drawn = wanted;
  for (const tab of $("#tabs").children) {
    tab.textContent = `${NAMES[tab.value]} ${counts[tab.value]}`;
    tab.ariaPressed = tab.value === status;
  }
  const row = ({ number, beginning }) => {
    const properties = { ariaCurrent: number === editor.sheet?.number, onclick: () => act(() => open(number)) };
    return make("li", {}, make("button", properties, beginning));
  };
  $("#texts").replaceChildren(...texts.map(row));
  $("#more").hidden = counts[status] <= limit;
}

function turnTo(newStatus, newLimit) {
  [status, limit] = [newStatus, newLimit];
  act(() => drawList());
}

for (const tab of $("#tabs").children) tab.onclick = () => turnTo(tab.value, PAGE);
$("#more").onclick = () => turnTo(status, limit + PAGE);
