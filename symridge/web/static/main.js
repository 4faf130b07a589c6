// The address names the view. Each starts when it is first shown.

import { startCheck } from "./check.js";
import { startDerive } from "./derive.js";
import { startSolve } from "./solve.js";
import { find, notify } from "./tools.js";

const starters = { check: startCheck, derive: startDerive, solve: startSolve };
const started = {};
let shown;

function show() {
  const wanted = location.hash.slice(1);
  shown = Object.hasOwn(starters, wanted) ? wanted : "check";
  for (const name in starters) {
    find(`#${name}-view`).hidden = name !== shown;
    find(`nav a[href="#${name}"]`).ariaCurrent = name === shown ? "page" : null;
  }
  document.title = `${find("nav [aria-current]").textContent} · symridge`;
  notify("");
  started[shown] ??= starters[shown]();
}

// A browser would leave the page for a file that is dropped on it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const { open } = started[shown];
    document.body.classList.toggle("dropping", type === "dragover" && Boolean(open));
    if (type !== "drop") return;
    const files = event.dataTransfer.files;
    if (!open) notify("Drop a derivation on Check, or a table on Solve.");
    else if (files.length === 1) open(files[0]);
    else notify("Drop one file at a time.");
  });
}

addEventListener("hashchange", show);
show();
