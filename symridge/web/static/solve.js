// The Solve view.

import { keepForm } from "./memory.js";
import { Lane, post, textOf, TYPING_MS } from "./requests.js";
import { copy, download, find, notify, onFileChosen, roomIn, typeInto } from "./tools.js";

// The slider stops at round numbers, so that the exact answers stay short enough to read.
const STOPS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
const valueAt = (stop) =>
  String(Number(`${STOPS.at(stop % STOPS.length)}e${Math.floor(stop / STOPS.length)}`));
const stopNear = (power) => Math.round(STOPS.length * power);
const numberIn = (text) => text.split("/").map(Number).reduce((top, bottom) => top / bottom);

/** An image that is given a new source shows the old one until then, and so does not flicker. */
function showFigure(place, html) {
  const old = find("img", place);
  place.innerHTML = html;
  const fresh = find("img", place);
  if (old && fresh) fresh.replaceWith(Object.assign(old, { src: fresh.src, alt: fresh.alt }));
}

export function startSolve() {
  const [form, pane, slider] = [find("#solve-form"), find("#solution"), find("#slider")];
  const copier = find(".copy", pane);
  let ranges = { lambda: [-2, 3], budget: [-2, 2] }; // Powers of ten.

  const values = keepForm(form, (event) => {
    if (event.target.name === "table") notify("");
    update(event.inputType ? 2 * TYPING_MS : 0);
  });
  const room = roomIn(pane, () => update(TYPING_MS));
  const answer = new Lane("solve", pane, (reply, isLatest) => {
    find("#answer").innerHTML = reply?.answer ?? "";
    find("article", pane).innerHTML = reply?.html ?? "";
    copier.disabled = !(reply && isLatest);
    copier.onclick = () => copy(reply.latex);
  });
  const figures = ["geometry", "path"].map(
    (kind) =>
      new Lane(kind, find(`#${kind}`), (reply, isLatest) => {
        showFigure(find(`#${kind} .result`), reply?.html ?? "");
        if (!reply?.ranges || !isLatest) return;
        ranges = reply.ranges;
        showDial();
      }),
  );

  /** The slider's first stop is 0. */
  function showDial() {
    const { dial, [dial]: typed } = values();
    for (const name in ranges) form.elements[name].hidden = name !== dial;
    const [low, high] = ranges[dial].map(stopNear);
    Object.assign(slider, { min: low - 1, max: high, ariaValueText: typed });
    slider.ariaLabel = dial === "lambda" ? "λ" : "The budget";
    const stop = stopNear(Math.log10(numberIn(typed)));
    if (stop === -Infinity) slider.value = slider.min;
    else if (!Number.isNaN(stop)) slider.value = Math.min(Math.max(stop, low), high);
  }

  slider.oninput = () => {
    const field = form.elements[values().dial];
    field.value = slider.value === slider.min ? "0" : valueAt(slider.valueAsNumber);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };

  function request() {
    const { dial, degree, standardize, lambda, budget, ...rest } = values();
    const options = { degree: Number(degree || 1), standardize: Boolean(standardize) };
    return { ...rest, ...options, [dial]: { lambda, budget }[dial] };
  }

  function update(delay) {
    showDial();
    const fields = request();
    copier.disabled = true;
    if (!fields.table.trim()) return [answer, ...figures].forEach((lane) => lane.clear());
    answer.ask({ ...fields, width: room() }, delay);
    for (const lane of figures) lane.ask(fields, delay);
  }

  function open(file) {
    const area = form.elements.table;
    const before = area.value;
    textOf(file).then(
      (text) => (typeInto(area, text), notify(`Opened ${file.name}.`, () => typeInto(area, before))),
      (error) => notify(error.message),
    );
  }

  find("#download-json").onclick = () =>
    post("exact", request()).then(
      ({ json }) => download("solution.json", json),
      (error) => notify(error.message),
    );
  onFileChosen(find("#open-table"), find("#table-file"), open);
  update(0);
  return { open };
}
