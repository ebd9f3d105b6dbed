// Estimated F1 against the number of finished examples.

import { $, counted } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [28, 254, 8, 120];
const MOST_DOTS = 40;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS($("#plot").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function drawPlot(curve) {
  const [count, f1] = curve.at(-1) ?? [0, null];
  const most = Math.max(10, 5 * Math.ceil(count / 5));
  const x = (examples) => LEFT + ((RIGHT - LEFT) * examples) / most;
  const y = (score) => BOTTOM - (BOTTOM - TOP) * score;
  const dot = ([examples, score]) => shape("circle", { cx: x(examples), cy: y(score), r: 3 });
  $("#f1").textContent = f1 === null ? "–" : Math.round(100 * f1);
  $("#f1-note").textContent = f1 === null ? "needs a type in two examples" : `from ${counted(count, "example")}`;
  $("#plot").replaceChildren(
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((score) => [
      shape("line", { x1: LEFT, x2: RIGHT, y1: y(score), y2: y(score) }),
      shape("text", { x: LEFT - 6, y: y(score) + 4 }, 100 * score),
    ]),
    shape("text", { x: LEFT + 4, y: BOTTOM + 16 }, 0),
    shape("text", { x: RIGHT, y: BOTTOM + 16 }, `${most} examples`),
    shape("polyline", { points: curve.map(([examples, score]) => `${x(examples)},${y(score)}`).join(" ") }),
    ...(curve.length > MOST_DOTS ? curve.slice(-1) : curve).map(dot),
  );
}
