// What the views share: elements, notices, files and the clipboard.

export const find = (selector, within = document) => within.querySelector(selector);

/** Children that are strings stay text. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick, properties = {}) =>
  make("button", { type: "button", onclick, ...properties }, label);

const NOTICE_MS = 10_000;
let noticeTimer;

export function notify(message, undo) {
  const notice = find("#notice");
  notice.replaceChildren(...(message ? [make("span", {}, message)] : []));
  if (undo) notice.append(button("Undo", () => (notify(""), undo())));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.matches(":focus-within") || notify(""), NOTICE_MS);
}

/** Later lines of a message quote what was typed, and may point into it. */
export function showProblem(place, message = "") {
  if (place.dataset.message === message) return;
  place.dataset.message = message;
  const [first, ...rest] = message.split("\n");
  place.replaceChildren(...(first ? [make("p", {}, first)] : []));
  if (rest.length) place.append(make("pre", {}, rest.join("\n").replace(/^ {4}/gm, "")));
}

/** Through the browser's own editing, so that Ctrl+Z takes it back. */
export function typeInto(area, text, start = 0, end = area.value.length) {
  const wanted = area.value.slice(0, start) + text + area.value.slice(end);
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, end);
  // Browsers edit line by line, which takes seconds for a long file.
  const isShort = text.length + end - start < 20_000;
  if (isShort) document.execCommand(text ? "insertText" : "delete", false, text);
  if (area.value === wanted) return;
  area.value = wanted;
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

export function onFileChosen(opener, input, open) {
  opener.onclick = () => input.click();
  input.onchange = () => {
    if (input.files.length) open(input.files[0]);
    input.value = "";
  };
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copy(latex) {
  navigator.clipboard.writeText(latex).then(
    () => notify("Copied. The LaTeX needs amsmath and amssymb."),
    () => notify("The browser did not allow copying."),
  );
}

/** The ems that formulas have in an element. `changed` is called when that changes. */
export function roomIn(element, changed) {
  const measure = () => {
    const ems = element.offsetWidth / parseFloat(getComputedStyle(element).fontSize);
    return Math.floor(0.9 * ems - 1);
  };
  let room = measure();
  new ResizeObserver(() => {
    if (!element.offsetWidth || measure() === room) return;
    room = measure();
    changed();
  }).observe(element);
  return () => room;
}
