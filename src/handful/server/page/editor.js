// The open text. A span is drawn only once the server has saved it, or as a guess.

import { ask } from "./api.js";
import { $, notify, say } from "./dom.js";

export const editor = Object.assign(new EventTarget(), { sheet: undefined, history: [] });

const written = new Map(); // The revision that this tab last wrote of each text.
let queue = Promise.resolve();
let failures = 0;

/** Actions run in the order of the keys that asked for them, however slow the server is. */
export function act(action) {
  queue = queue.then(action).catch((error) => {
    failures += 1;
    notify(error.message, true);
  });
}

/** A key that was pressed over one text must not land on the next, nor follow a change that failed. */
export function actHere(action) {
  const [number, known] = [editor.sheet?.number, failures];
  act(() => editor.sheet && editor.sheet.number === number && failures === known && action());
}

function show(sheet) {
  if (sheet && written.get(sheet.number) !== sheet.revision) forget(sheet.number);
  editor.sheet = sheet;
  history.replaceState(null, "", sheet ? `#${sheet.number}` : location.pathname);
  say($("#saved"), !sheet || sheet.is_untouched ? "" : "✓ Saved");
  editor.dispatchEvent(new Event("shown"));
}

/** Undoing past another tab's change would overwrite it. */
function forget(number) {
  editor.history = editor.history.filter((step) => step.number !== number);
}

export const open = async (number) => show(await ask("GET", `texts/${number}`));
export const openNext = async () => show(await ask("GET", "next"));
export const reopen = () => (editor.sheet ? open(editor.sheet.number) : openNext());

async function save(number, revision, spans, status) {
  say($("#saved"), "Saving…");
  try {
    const sheet = await ask("PUT", `texts/${number}`, { revision, spans, status });
    written.set(number, sheet.revision);
    return sheet;
  } catch (error) {
    if (error.status === 409) {
      forget(number);
      await open(number);
      error.message = "it was changed in another tab, and that version is now shown. Redo what you still want.";
    }
    say($("#saved"), "Not saved", true);
    throw new Error(`A change to text ${number} was not saved: ${error.message}`);
  }
}

export async function change(spans, status = editor.sheet.status) {
  const before = editor.sheet;
  const after = await save(before.number, before.revision, spans, status);
  editor.history.push({ number: before.number, spans: before.spans, status: before.status });
  show(after);
}

export async function leave(status) {
  await change(editor.sheet.spans, status);
  await openNext();
}

export async function undo() {
  const step = editor.history.at(-1);
  if (!step) return;
  const sheet = await save(step.number, written.get(step.number), step.spans, step.status);
  editor.history.pop();
  show(sheet);
}
