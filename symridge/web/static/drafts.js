// The drafts that were replaced, and the dialog that brings one back.

import { keep, recall } from "./memory.js";
import { button, find, make } from "./tools.js";

const MOST = 10;
const EVERY_TAB = ["localStorage"];

export const EXAMPLE = { name: "derivation.tex", text: find("#draft").defaultValue, facts: [] };
const BLANK = { ...EXAMPLE, text: "" };

const earlier = () => recall("drafts", [], EVERY_TAB);

/** Whether the draft can now be replaced without loss. */
export function shelve(draft) {
  if (!draft.text.trim() || draft.text === EXAMPLE.text) return true;
  const others = earlier().filter((other) => other.text !== draft.text);
  return keep("drafts", [{ ...draft, time: Date.now() }, ...others].slice(0, MOST), EVERY_TAB);
}

/** New tabs start from the latest draft. If another tab wrote that, it is shelved first. */
export function keepDraft(draft, before) {
  const latest = recall("draft", before, EVERY_TAB);
  if (latest.text !== before.text) shelve(latest);
  keep("draft", draft);
}

export function chooseDraft(load) {
  const dialog = find("#drafts");
  const item = (draft, title, remark) => {
    const choice = button(make("b", {}, title), () => (dialog.close(), load(draft)));
    choice.append(make("small", {}, remark));
    return make("li", {}, choice);
  };
  const when = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
  find("ul", dialog).replaceChildren(
    item(BLANK, "A blank page", "Start a new derivation"),
    item(EXAMPLE, "The example", "The normal equations, with one mistake"),
    ...earlier().map((d) => item(d, `${d.name}, ${when.format(d.time)}`, d.text.slice(0, 200))),
  );
  dialog.showModal();
}
