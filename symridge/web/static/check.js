// The Check view.

import { chooseDraft, EXAMPLE, keepDraft, shelve } from "./drafts.js";
import { Editor } from "./editor.js";
import { recall } from "./memory.js";
import { Lane, post, textOf, TYPING_MS } from "./requests.js";
import {
  button, download, find, make, notify, onFileChosen, roomIn, showProblem,
} from "./tools.js";

const isFault = (step) => step.tone === "bad" || step.tone === "doubtful";

export function startCheck() {
  const [pane, list] = [find("#verdicts"), find("#steps")];
  let draft = recall("draft", EXAMPLE);
  let steps = [];

  const lane = new Lane("check", pane, (reply, isLatest) => isLatest && show(reply));
  const room = roomIn(pane, () => change({}, TYPING_MS));
  const editor = new Editor(find("#editor"), draft.text, {
    edited: () => (notify(""), change({ text: editor.text }, TYPING_MS)),
    moved: () => followCaret(true),
  });

  function change(parts, delay = 0) {
    const before = draft;
    draft = { ...draft, ...parts };
    if (parts.text !== undefined || parts.facts) keepDraft(draft, before);
    if (parts.facts) showFacts();
    // A correction fits only the text that it was made for.
    for (const accept of list.querySelectorAll(".accept")) accept.disabled = true;
    if (draft.text.trim()) lane.ask({ text: draft.text, facts: draft.facts, width: room() }, delay);
    else lane.clear();
  }

  function show(reply) {
    steps = reply?.steps ?? [];
    editor.mark(steps);
    const focused = [...list.children].findIndex((item) => item.matches(":focus-within"));
    list.replaceChildren(...steps.map((step) => (step.item = stepItem(step))));
    if (focused >= 0) focusOn(steps[focused]);
    find("#setting").innerHTML = reply?.setting ?? "";
    find("#glosses").textContent = reply?.glosses ?? "";
    const idle = draft.text.trim()
      ? { tone: "doubtful", sign: "?", headline: "Not checked", tally: "" }
      : { tone: "neutral", sign: "•", headline: "Nothing yet", tally: "Type an equation." };
    const summary = reply ?? idle;
    find("#summary").className = `bar ${summary.tone}`;
    for (const [part, text] of [
      [".badge", summary.sign],
      ["strong", summary.headline],
      [".tally", summary.tally],
    ]) {
      const place = find(`#summary ${part}`);
      if (place.textContent !== text) place.textContent = text; // Or it would be read out again.
    }
    followCaret(false);
  }

  function stepItem(step) {
    const item = make("li", { innerHTML: step.html });
    const place = step.marked ?? { line: step.line, start: step.column - 1, end: step.column - 1 };
    item.onclick = (event) => {
      if (!event.target.closest("button") && !item.contains(selectedNode())) editor.goTo(place);
    };
    const ariaLabel = `Go to line ${step.line}, ${step.verdict}`;
    const jump = button(`line ${step.line}`, () => editor.goTo(place), { ariaLabel });
    jump.className = "jump";
    find(".finding > code", item).replaceWith(jump);
    if (step.changes.length) {
      const className = "accept primary";
      const corrected = find(".details > .scrolls", item);
      const row = make("div", { className: "offer" });
      corrected.replaceWith(row);
      row.append(corrected, button("Accept the correction", () => accept(step), { className }));
    }
    if (step.facts.length) find(".details > p", item).after(offerFacts(step.facts));
    return item;
  }

  const selectedNode = () => (getSelection().isCollapsed ? null : getSelection().anchorNode);

  const offerFacts = (facts) =>
    button(`Add the fact: ${facts.join(", ")}`, () => (addFacts(facts), find("#fact").focus()));

  function accept(step) {
    const before = editor.text;
    const place = { line: step.line, start: 0, end: 0 };
    editor.goTo(place);
    editor.apply(step.changes);
    notify(`Line ${step.line} is corrected.`, () => (editor.load(before), editor.goTo(place)));
  }

  const stepsAtCaret = (line = editor.line) =>
    steps.filter((step) => step.line === line || step.marked?.line === line);

  function followCaret(reveal) {
    const here = stepsAtCaret();
    for (const step of steps) step.item.classList.toggle("current", here.includes(step));
    // On a narrow screen the steps are below, and revealing one would hide the editor.
    const isBeside = pane.scrollHeight > pane.clientHeight;
    if (reveal && isBeside) here[0]?.item.scrollIntoView({ block: "nearest" });
  }

  editor.area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const here = stepsAtCaret();
    focusOn(here.find(isFault) ?? here[0] ?? steps.find(isFault) ?? steps[0]);
  });

  function focusOn(step) {
    if (!step) return editor.area.focus();
    (find(".accept:enabled", step.item) ?? find(".jump", step.item)).focus();
  }

  const addFacts = (facts) => change({ facts: [...new Set([...draft.facts, ...facts])] });

  function showFacts() {
    const chips = draft.facts.map((fact) => {
      const remove = () => {
        change({ facts: draft.facts.filter((other) => other !== fact) });
        find("#fact").focus();
      };
      const cross = button("×", remove, { ariaLabel: `Remove the fact ${fact}` });
      return make("li", {}, make("span", {}, fact), cross);
    });
    find("#facts").replaceChildren(...chips);
  }

  find("#fact").oninput = () => showProblem(find("#fact-problem"));
  find("#fact-form").onsubmit = async (event) => {
    event.preventDefault();
    const field = find("#fact");
    const fact = field.value.trim();
    if (!fact) return field.focus();
    try {
      await post("fact", { fact });
      if (field.value.trim() === fact) field.value = "";
      addFacts([fact]);
    } catch (error) {
      showProblem(find("#fact-problem"), error.message);
    }
  };

  /** The facts belong to their draft: those of another could make a wrong step pass. */
  function load({ name, text, facts }) {
    const before = draft;
    if (!shelve(before) && !confirm("Your draft cannot be kept. Replace it anyway?")) return;
    editor.load(text);
    showProblem(find("#fact-problem"));
    change({ name, facts });
    notify("The draft is replaced. Earlier ones are under Drafts.", () => load(before));
  }

  const open = (file) =>
    textOf(file).then(
      (text) => load({ name: file.name.replace(/\.ipynb$/i, ".md"), text, facts: [] }),
      (error) => notify(error.message),
    );

  /** With its added facts, so that the command rules on the file as the page does. */
  function save() {
    const comment = /\.tex$/i.test(draft.name)
      ? (fact) => `% symridge: ${fact}\n`
      : (fact) => `<!-- symridge: ${fact} -->\n`;
    download(draft.name, draft.facts.map(comment).join("") + draft.text);
  }

  onFileChosen(find("#open-draft"), find("#draft-file"), open);
  find("#save-draft").onclick = save;
  find("#show-drafts").onclick = () => chooseDraft(load);
  showFacts();
  change({});
  return { open };
}
