// The Derive view.

import { keepForm } from "./memory.js";
import { Lane, post, TYPING_MS } from "./requests.js";
import { copy, download, find, notify, roomIn } from "./tools.js";

export function startDerive() {
  const [form, pane] = [find("#derive-form"), find("#derivation")];
  const [copier, archive, frames] = pane.querySelectorAll(".bar > button");
  const offer = (on) => [copier, archive, frames].forEach((button) => (button.disabled = !on));
  const values = keepForm(form, ({ target, inputType }) => {
    if (target.type === "radio") pane.scrollTop = 0;
    update(inputType ? 2 * TYPING_MS : 0);
  });
  const room = roomIn(pane, () => update(TYPING_MS));
  const lane = new Lane("derive", pane, (reply, isLatest) => {
    if (!isLatest) return;
    find("article", pane).innerHTML = reply?.html ?? "";
    offer(reply);
    archive.hidden = !reply?.has_figures;
    copier.onclick = () => copy(reply.latex);
  });

  function request() {
    const { from, topic, detail, notation, objective, wrt, subject_to, facts } = values();
    if (from === "topic") return { what: topic, detail, notation };
    const lines = facts.split("\n").filter((line) => line.trim());
    return { what: objective, detail, notation, wrt, subject_to, facts: lines };
  }

  function update(delay) {
    for (const part of form.querySelectorAll("[data-from]")) {
      part.hidden = part.dataset.from !== values().from;
    }
    offer(false);
    if (request().what.trim()) lane.ask({ ...request(), width: room() }, delay);
    else lane.clear();
  }

  function downloadFrames(figures) {
    const stem = values().from === "topic" ? values().topic : "objective";
    const name = `${stem}-frames.${figures ? "zip" : "tex"}`;
    post("frames", { ...request(), figures }).then(
      ({ base64 }) => {
        download(name, Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
        notify(`${figures ? `frames.tex in ${name}` : name} is ready to \\input into your beamer deck.`);
      },
      (error) => notify(error.message),
    );
  }

  frames.onclick = () => downloadFrames(false);
  archive.onclick = () => downloadFrames(true);
  update(0);
  return {};
}
