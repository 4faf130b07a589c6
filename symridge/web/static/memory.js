// What survives a reload. Each tab has its own copy, and a new tab starts from the latest.

import { notify } from "./tools.js";

const OWN_FIRST = ["sessionStorage", "localStorage"];

export function recall(key, otherwise, stores = OWN_FIRST) {
  for (const store of stores) {
    try {
      const kept = JSON.parse(window[store].getItem(`symridge.${key}`));
      if (kept !== null) return kept;
    } catch {} // Storage is switched off, or holds something else.
  }
  return otherwise;
}

/** Whether it was kept. */
export function keep(key, value, stores = OWN_FIRST) {
  try {
    for (const store of stores) window[store].setItem(`symridge.${key}`, JSON.stringify(value));
    return true;
  } catch {
    notify("The browser cannot keep your work, so it will not survive a reload.");
    return false;
  }
}

/** Restores a form, and calls `changed` with the event whenever one of its fields is edited. */
export function keepForm(form, changed) {
  const values = () => Object.fromEntries(new FormData(form));
  const kept = recall(form.id, values());
  for (const field of form.elements) {
    const value = kept[field.name];
    if (field.type === "checkbox") field.checked = value !== undefined;
    else if (value === undefined) continue;
    else if (field.type === "radio") field.checked ||= field.value === value;
    else field.value = value;
  }
  form.onsubmit = (event) => event.preventDefault();
  addEventListener("input", (event) => {
    if (event.target.form !== form || !event.target.name) return;
    keep(form.id, values());
    changed(event);
  });
  return values;
}
