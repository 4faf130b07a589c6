// A plain textarea over a mirror of its text, which carries the colours, numbers and verdicts.

import { find, make, typeInto } from "./tools.js";

const TOKEN = /(\\(?:begin|end)\{[^{}]*\}|\\[[\]()\\]|\$+|&)|(\\[A-Za-z]+|\\.)|((?<!\d)%.*)/gu;
const TOKEN_KINDS = ["layout", "command", "comment"];
const MOST_COLOURED = 1500;
const GRAVITY = ["given", "proved", "cited", "tested", "unchecked", "carried", "wrong"];

/** The server counts characters, and JavaScript UTF-16 units. */
const units = (text, characters) => [...text].slice(0, characters).join("").length;

function coloured(text) {
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const className = TOKEN_KINDS[match.slice(1).findIndex(Boolean)];
    pieces.push(text.slice(done, match.index), make("span", { className }, match[0]));
    done = match.index + match[0].length;
  }
  const whole = new DocumentFragment();
  for (const piece of [...pieces, text.slice(done)]) whole.append(piece);
  return whole;
}

export class Editor {
  #lines = [];
  #rows = [];
  #marked = new Set();
  #current;

  constructor(root, text, { edited, moved }) {
    this.root = root;
    this.area = find("textarea", root);
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.#mirror();
    this.area.addEventListener("input", () => (this.#mirror(), edited()));
    document.addEventListener("selectionchange", () => {
      if (document.activeElement !== this.area) return;
      this.#current?.classList.remove("current");
      this.#current = this.#rows[this.line - 1];
      this.#current?.classList.add("current");
      moved();
    });
  }

  get text() {
    return this.area.value;
  }

  /** That of the caret, from 1. */
  get line() {
    return this.text.slice(0, this.area.selectionStart).split("\n").length;
  }

  /** Lines that were not edited keep their rows, and so their marks. */
  #mirror() {
    const [old, lines] = [this.#lines, this.text.split("\n")];
    const most = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === lines[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
    const row = (text) => make("div", {}, lines.length > MOST_COLOURED ? text : coloured(text));
    const fresh = lines.slice(head, lines.length - tail).map(row);
    const after = this.#rows.slice(old.length - tail);
    const mirror = find(".mirror", this.root);
    for (const each of this.#rows.slice(head, old.length - tail)) each.remove();
    for (const each of fresh) mirror.insertBefore(each, after[0] ?? null);
    [this.#lines, this.#rows] = [lines, this.#rows.slice(0, head).concat(fresh, after)];
    this.area.scrollTop = 0;
  }

  /** A line with several steps shows the gravest verdict. */
  mark(steps) {
    for (const row of this.#marked) {
      row.className = row === this.#current ? "current" : "";
      delete row.dataset.sign;
      find("mark", row)?.replaceWith(...find("mark", row).childNodes);
    }
    this.#marked.clear();
    const gravity = (step) => GRAVITY.indexOf(step.verdict);
    for (const step of [...steps].sort((a, b) => gravity(b) - gravity(a))) {
      const row = this.#rows[step.line - 1];
      if (row && !row.dataset.sign) {
        row.dataset.sign = step.sign;
        row.classList.add(step.tone);
        this.#marked.add(row);
      }
      if (step.marked) this.#underline(step.marked, step.tone);
    }
  }

  #underline({ line, start, end }, className) {
    const [row, text] = [this.#rows[line - 1], this.#lines[line - 1]];
    if (!row || find("mark", row)) return;
    const [from, to] = [units(text, start), units(text, end)];
    const part = make("mark", { className }, coloured(text.slice(from, to)));
    row.replaceChildren(coloured(text.slice(0, from)), part, coloured(text.slice(to)));
    this.#marked.add(row);
  }

  /** Selects the characters from `start` to `end` of a line. */
  goTo({ line, start, end }) {
    line = Math.min(line, this.#lines.length);
    const before = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const [from, to] = [start, end].map((count) => before + units(this.#lines[line - 1], count));
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(from, to);
    this.#rows[line - 1].scrollIntoView({ block: "nearest" });
  }

  /** All the changes are one edit, which one undo takes back. */
  apply(changes) {
    const characters = [...this.text];
    const between = (start, end) => characters.slice(start, end).join("");
    const pieces = changes.map(
      ({ end, text }, k) => text + between(end, changes[k + 1]?.start ?? end),
    );
    const [start, end] = [changes[0].start, changes.at(-1).end].map((n) => between(0, n).length);
    typeInto(this.area, pieces.join(""), start, end);
  }

  load(text) {
    typeInto(this.area, text);
    this.area.setSelectionRange(0, 0);
    this.root.scrollTop = 0;
  }
}
